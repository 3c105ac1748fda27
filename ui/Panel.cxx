#include "ui/Panel.h"

#include "ui/history/HistoryView.h"
#include "ui/history/StepActions.h"
#include "ui/status/Status.h"
#include "ui/widgets/Widgets.h"

#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace pvmcp {

namespace {

QWidget* makeTabs(BridgeModel& bridge, StepActions& actions) {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("Tabs");
  tabs->setDocumentMode(true);
  allow(DuringSteps::Everything, tabs->tabBar());
  auto* history = new HistoryView(bridge, actions);
  auto* results = makeResultsView(bridge, actions.dialogParent());
  tabs->addTab(history, Panel::tr("History"));
  tabs->addTab(results, Panel::tr("Results"));
  QObject::connect(results, &QWidget::windowTitleChanged, tabs,
                   [tabs](const QString& title) { tabs->setTabText(1, title); });
  QObject::connect(&bridge, &BridgeModel::resultsWanted, tabs, [=] { tabs->setCurrentWidget(results); });
  QObject::connect(&bridge, &BridgeModel::stepWanted, tabs, [=](qint64 step) {
    tabs->setCurrentWidget(history);
    history->goTo(StepId{step});
  });
  return tabs;
}

} // namespace

Panel::Panel(BridgeModel& bridge, QWidget* parent) : QWidget(parent) {
  setObjectName("ParaViewMCPPanel");
  auto* actions = new StepActions(bridge, this);
  auto* settings = new Section(tr("Settings"), makeSettingsView(bridge), bridge.recall("settings_open", false));
  connect(settings->heading(), &QToolButton::toggled, this,
          [&bridge](bool open) { bridge.remember("settings_open", open); });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 4, 6, 6);
  layout->setSpacing(4);
  layout->addWidget(makeStatusView(bridge, *actions));
  layout->addWidget(settings);
  layout->addWidget(makeTabs(bridge, *actions), 1);
}

} // namespace pvmcp
