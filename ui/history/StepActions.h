#pragma once

#include "ui/BridgeModel.h"

class QMenu;

namespace pvmcp {

/// What the analyst can do to steps: each asks what it must, queues a command, and shows any failure.
class StepActions : public QObject {
  Q_OBJECT

public:
  /// Dialogs open over `parent`.
  StepActions(BridgeModel& bridge, QWidget* parent);

  void fillStepMenu(QMenu& menu, const std::vector<StepId>& steps);
  void fillRequestMenu(QMenu& menu, StepId first, StepId last);
  QWidget* dialogParent() const { return parent_; }

  /// Offers the scenes before `first` and after `last`, with one of them chosen.
  void askToRestore(StepId first, StepId last, Moment chosen);
  /// Runs restore_snapshot, undo or redo, and sees missing files and inexact results through.
  void move(const std::string& command, const JsonValue& params);
  void copyCode(StepId id);
  void takeCheckpoint();
  void askToDeleteRecording(RecordingId recording);
  void askToImport();

private:
  void run(const std::string& command, const JsonValue& params);
  void showMoveResult(const std::string& command, JsonValue params, const MoveResult& result);
  void addCommonActions(QMenu& menu, const Step& step);
  void addRareActions(QMenu& menu, const Step& step);
  /// Shows what revert_step or apply_step would change, and asks.
  void askToMerge(const std::string& command, JsonValue params, const QString& verb);
  void editAndRun(const Step& step);
  void fillFileMenu(QMenu& menu, const Step& step);
  /// Calls it, and shows what it throws.
  void guarded(const std::function<void()>& action);

  BridgeModel& bridge_;
  QWidget* parent_;
};

} // namespace pvmcp
