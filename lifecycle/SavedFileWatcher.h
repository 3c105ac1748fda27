#pragma once

#include "common/Files.h"
#include "common/Json.h"

#include <QObject>
#include <vtkSmartPointer.h>

#include <map>
#include <optional>

class vtkSMProxy;

namespace pvmcp {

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
