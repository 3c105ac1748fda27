#include "ui/status/StoppedBanner.h"

#include "history/OutsideEffects.h"
#include "ui/history/StepActions.h"
#include "ui/widgets/Widgets.h"

#include <QPushButton>

namespace pvmcp {

StoppedBanner::StoppedBanner(BridgeModel& bridge, StepActions& actions)
    : Banner("Stopped", theme::Tone::Amber), bridge_(bridge), text_(plainLabel()) {
  text_->setObjectName("StoppedText");
  add(text_);
  addButtons({pushButton(tr("Keep"), "KeepStopped", [this] { hide(); }),
              pushButton(tr("Take It Back"), "TakeBack", [this, &actions] { takeBack(actions); })});
  connect(&bridge, &BridgeModel::historyChanged, this, [this](qint64 step) { consider(StepId{step}); });
  hide();
}

void StoppedBanner::consider(StepId id) {
  if (!bridge_.timeline().isOnLine(offered_))
    hide();
  try {
    const std::optional<Step> step = id > offered_ ? bridge_.history().find(id) : std::nullopt;
    if (step && std::count(step->edit().reverted.begin(), step->edit().reverted.end(), offered_) != 0)
      hide();
    if (!step || step->status != StepStatus::Cancelled || !contains(step->error, "stopped by the analyst"))
      return;
    Strings done = textsOf(step->effects.changes);
    append(done, summariseWrittenFiles(step->effects.files));
    if (done.empty() || !bridge_.timeline().isOnLine(id))
      return;
    offered_ = id;
    text_->setText(tr("You stopped step #%1 halfway. It left these changes: %2.")
                       .arg(numberOf(id))
                       .arg(toQt(withShortPaths(listed(done, 3)))));
    show();
  } catch (const HistoryError& error) {
    qWarning("ParaView MCP: %s", error.what());
  }
}

void StoppedBanner::takeBack(StepActions& actions) {
  hide();
  const std::vector<UndoEntry>& undoable = bridge_.timeline().undoable();
  if (!undoable.empty() && undoable.back().step == offered_ && bridge_.timeline().lastChange() == offered_)
    actions.move("undo", {{"files", true}, {"keep_camera", true}});
  else // Later steps stay.
    actions.move("revert_step", {{"entry_id", offered_}});
}

} // namespace pvmcp
