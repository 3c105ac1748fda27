#pragma once

#include "history/export/Export.h"
#include "ui/Backend.h"

class QMenu;

namespace pvmcp {

/// What the analyst can do to steps: each asks what it must, queues a command, and shows any failure.
class StepActions : public QObject {
  Q_OBJECT

public:
  /// Dialogs open over `parent`.
  StepActions(Backend& backend, QWidget* parent);

  void fillStepMenu(QMenu& menu, const std::vector<Id>& steps);
  void fillExportMenu(QMenu& menu, const ExportRequest& what);

  void askToRestore(Id id, const std::string& when);
  /// Runs restore_snapshot, undo or redo, and sees missing files and inexact results through.
  void move(const std::string& command, const Json& params);
  void copyCode(Id id);
  void takeCheckpoint();
  void askToDeleteRecording(Id recording);
  void showRecipes();

private:
  void run(const std::string& command, const Json& params);
  void showMoveResult(const std::string& command, Json params, const Json& result);
  void addSingleStepActions(QMenu& menu, const Step& step);
  void editAndRun(const Step& step);
  void exportTo(const ExportRequest& request, const std::string& file);
  /// Calls it, and shows what it throws.
  void guarded(const std::function<void()>& action);

  Backend& backend_;
  QWidget* parent_;
};

} // namespace pvmcp
