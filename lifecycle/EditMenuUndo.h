#pragma once

#include <QObject>

class QAction;
class QWidget;

namespace pvmcp {

class BridgeModel;
class StepActions;

/// Leads ParaView's Undo and Redo, in its menu and its toolbar, into our history.
class EditMenuUndo : public QObject {
  Q_OBJECT

public:
  EditMenuUndo(BridgeModel& bridge, QWidget* window);

  /// For when a step has emptied ParaView's own history. Until then, that serves.
  void takeOver();

private:
  void reroute(QAction* action, bool isUndo);

  BridgeModel& bridge_;
  StepActions* actions_;
  bool hasTakenOver_ = false;
};

} // namespace pvmcp
