#pragma once

#include "common/Files.h"
#include "common/Json.h"

#include <QDeadlineTimer>
#include <QObject>
#include <QPointer>
#include <vtkSmartPointer.h>

class QWidget;
class vtkSMProxy;

/// These see what the analyst does in the window, where ParaView has no signal for it.
namespace pvmcp {

/// Watches for what the analyst has begun and a step could spoil.
class UnfinishedEdit : public QObject {
  Q_OBJECT

public:
  UnfinishedEdit();

  /// What they are in the middle of, or "". An edit that they have not touched for a while no longer counts.
  std::string describe() const;

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  QPointer<QWidget> typedIn_;
  QDeadlineTimer typingLastsUntil_;
  QDeadlineTimer editingLastsUntil_;
};

/// Sees what File > Save Screenshot and File > Save Data write. ParaView has no signal for that, so it watches their
/// dialogs, and compares the folder before and after.
class SavedFileWatcher : public QObject {
  Q_OBJECT

public:
  SavedFileWatcher();
  ~SavedFileWatcher() override;

  /// For when the window is idle again: the parameters for `record_saved_file`, if something was written.
  std::optional<JsonValue> takeSaved();

Q_SIGNALS:
  void fileChosen();

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  using WriteTimes = std::map<fs::path, fs::file_time_type>;
  /// Of the chosen file, and of those that a series of its name would have.
  WriteTimes writeTimes() const;

  fs::path chosen_;
  WriteTimes before_;
  vtkSmartPointer<vtkSMProxy> options_;
};

} // namespace pvmcp
