#include "ui/Panel.h"

#include "ui/HistoryView.h"
#include "ui/SettingsView.h"
#include "ui/StatusView.h"
#include "ui/StepActions.h"
#include "ui/Widgets.h"

#include <QVBoxLayout>

namespace pvmcp {

Panel::Panel(Backend& backend, QWidget* parent) : QWidget(parent) {
  setObjectName("ParaViewMCPPanel");
  auto* actions = new StepActions(backend, this);
  auto* settings = new Section(tr("Settings"), new SettingsView(backend), backend.recall("settings_open", false));
  connect(settings->heading(), &QToolButton::toggled, this,
          [&backend](bool open) { backend.remember("settings_open", open); });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 4, 6, 6);
  layout->setSpacing(4);
  layout->addWidget(new StatusView(backend, *actions));
  layout->addWidget(settings);
  layout->addWidget(new HistoryView(backend, *actions), 1);
}

} // namespace pvmcp
