#include "lifecycle/EditMenuUndo.h"

#include "ui/history/StepActions.h"

#include <QAction>
#include <QWidget>
#include <pqApplicationCore.h>
#include <pqUndoStack.h>

namespace pvmcp {

EditMenuUndo::EditMenuUndo(BridgeModel& bridge, QWidget* window)
    : QObject(window), bridge_(bridge), actions_(new StepActions(bridge, window)) {
  actions_->setParent(this);
}

void EditMenuUndo::takeOver() {
  if (!pqApplicationCore::instance()->getUndoStack() || std::exchange(hasTakenOver_, true))
    return;
  for (QAction* action : parent()->findChildren<QAction*>())
    for (QObject* reaction : QObjectList(action->children()))
      if (reaction->inherits("pqUndoRedoReaction")) {
        delete reaction;
        reroute(action, action->objectName().contains("Undo"));
      }
}

void EditMenuUndo::reroute(QAction* action, bool isUndo) {
  pqUndoStack* stack = pqApplicationCore::instance()->getUndoStack();
  const auto paraViewCan = [stack, isUndo] { return isUndo ? stack->canUndo() : stack->canRedo(); };
  connect(action, &QAction::triggered, this, [=] {
    // With native snapshots our history has the manual edits too. ParaView's undo would be recorded as one more edit.
    if (!bridge_.timeline().canSeeManualEdits() && paraViewCan())
      isUndo ? stack->undo() : stack->redo();
    else
      actions_->move(isUndo ? "undo" : "redo", {{"keep_camera", true}});
  });
  const auto refresh = [=] {
    action->setEnabled(paraViewCan() ||
                       !(isUndo ? bridge_.timeline().undoable() : bridge_.timeline().redoable()).empty());
  };
  connect(&bridge_, &BridgeModel::statusChanged, this, refresh);
  connect(stack, &pqUndoStack::stackChanged, this, refresh);
  action->setText(isUndo ? tr("&Undo") : tr("&Redo"));
  action->setStatusTip(isUndo ? tr("Undo the last step, whoever made it") : tr("Redo the step that was undone"));
  refresh();
}

} // namespace pvmcp
