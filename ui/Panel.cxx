#include "ui/Panel.h"

#include "ui/history/HistoryView.h"
#include "ui/history/StepActions.h"
#include "ui/settings/SettingsView.h"
#include "ui/status/StatusView.h"
#include "ui/widgets/Widgets.h"

#include <QVBoxLayout>

namespace pvmcp {

Panel::Panel(BridgeModel& bridge, QWidget* parent) : QWidget(parent) {
  setObjectName("ParaViewMCPPanel");
  auto* actions = new StepActions(bridge, this);
  auto* settings = new Section(tr("Settings"), new SettingsView(bridge), bridge.recall("settings_open", false));
  connect(settings->heading(), &QToolButton::toggled, this,
          [&bridge](bool open) { bridge.remember("settings_open", open); });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 4, 6, 6);
  layout->setSpacing(4);
  layout->addWidget(new StatusView(bridge, *actions));
  layout->addWidget(settings);
  layout->addWidget(new HistoryView(bridge, *actions), 1);
}

} // namespace pvmcp
