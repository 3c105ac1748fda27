#include "ui/status/OfferBanner.h"

#include "history/Overview.h"
#include "history/export/Export.h"
#include "ui/history/StepActions.h"
#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

#include <QPushButton>

namespace pvmcp {

OfferBanner::OfferBanner(BridgeModel& bridge, StepActions& actions)
    : Banner("Recovery", theme::Tone::Blue), bridge_(bridge) {
  allow(DuringSteps::Nothing, this);
  const std::optional<Step> step = bridge.history().find(bridge.controller().offer().step);
  if (!step) {
    hide();
    return;
  }
  present(*step, actions);
  connect(&bridge, &BridgeModel::statusChanged, this,
          [this] { setVisible(bridge_.controller().offer().step != StepId::None); });
}

void OfferBanner::present(const Step& step, StepActions& actions) {
  History& history = bridge_.history();
  const Overview overview = overviewOf(history, chooseRecording(history, step.recording));
  const bool isAfterCrash = bridge_.controller().offer().isAfterCrash;
  const bool crashed = step.status == StepStatus::Crashed;
  QLabel* text = plainLabel(
      isAfterCrash
          ? (crashed ? tr("ParaView crashed during step #%1, “%2”. Bring back the scene as it was before that step?")
                     : tr("ParaView ended unexpectedly after step #%1, “%2”. Bring back that scene?"))
                .arg(QString::number(numberOf(step.id)), toQt(shortened(step.heading(), 60)))
          : tr("Continue “%1”, as you left it on %2?")
                .arg(toQt(shortened(overview.name, 80)), toQt(localTime(step.startedMs, "%F at %H:%M"))));
  text->setObjectName("RecoveryText");
  add(text);
  if (overview.picture != Hash::None) {
    auto* picture = new QLabel;
    picture->setPixmap(toPixmap(history.picture(overview.picture), {150, 100}));
    picture->setMaximumHeight(100);
    add(picture);
  }
  const JsonValue params{{"entry_id", step.id}, {"when", crashed || step.after == Hash::None ? "before" : "after"}};
  addButtons({pushButton(tr("Not Now"), "Dismiss", [this] { bridge_.controller().dismissOffer(); }),
              pushButton(isAfterCrash ? tr("Bring Back") : tr("Continue"), "Recover", [=, &actions] {
                hide();
                actions.move("restore_snapshot", params);
              })});
}

} // namespace pvmcp
