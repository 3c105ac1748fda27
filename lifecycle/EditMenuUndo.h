#pragma once

#include <QObject>

class QAction;
class QWidget;

namespace pvmcp {

class BridgeModel;
class StepActions;

/// Connects ParaView's Undo and Redo actions, in the menu and the toolbar, to our history.
class EditMenuUndo : public QObject {
  Q_OBJECT

public:
  EditMenuUndo(BridgeModel& bridge, QWidget* window);

  /// Call this once a step has cleared ParaView's undo stack. Until then, the actions use that stack.
  void takeOver();

private:
  void reroute(QAction* action, bool isUndo);

  BridgeModel& bridge_;
  StepActions* actions_;
  bool hasTakenOver_ = false;
};

} // namespace pvmcp
