#include "lifecycle/SavedFileWatcher.h"

#include "common/Text.h"

#include <QApplication>
#include <pqFileDialog.h>
#include <pqProxyWidget.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

namespace pvmcp {

SavedFileWatcher::SavedFileWatcher() {
  qApp->installEventFilter(this);
}

SavedFileWatcher::~SavedFileWatcher() = default;

bool SavedFileWatcher::eventFilter(QObject* receiver, QEvent* event) {
  if (event->type() != QEvent::Show)
    return false;
  const QString name = receiver->objectName();
  if (auto* dialog = qobject_cast<pqFileDialog*>(receiver);
      dialog && (name == "SaveScreenshotFileDialog" || name == "FileSaveDialog"))
    connect(dialog, qOverload<const QList<QStringList>&>(&pqFileDialog::filesSelected), this,
            [this](const QList<QStringList>& files) {
              chosen_ = files.value(0).value(0).toStdString();
              before_ = writeTimes();
              Q_EMIT fileChosen();
            });
  if (const auto* widget = qobject_cast<pqProxyWidget*>(receiver); widget && !chosen_.empty() && !options_)
    options_ = widget->proxy();
  return false;
}

SavedFileWatcher::WriteTimes SavedFileWatcher::writeTimes() const {
  WriteTimes times;
  std::error_code onAnotherMachine;
  for (const auto& entry : fs::directory_iterator(chosen_.parent_path(), onAnotherMachine))
    if (startsWith(entry.path().filename().string(), chosen_.stem().string()) &&
        entry.is_regular_file(onAnotherMachine))
      times[entry.path()] = entry.last_write_time(onAnotherMachine);
  return times;
}

std::optional<JsonValue> SavedFileWatcher::takeSaved() {
  if (chosen_.empty())
    return std::nullopt;
  JsonValue saved{{"path", chosen_.string()}};
  for (const auto& [path, time] : writeTimes())
    if (before_.count(path) == 0 || before_[path] != time)
      saved[before_.count(path) == 0 ? "created" : "overwritten"].push_back(path.string());
  const bool hasWritten = saved.size() > 1;
  if (options_ && options_->GetProperty("ImageResolution")) {
    saved["options"]["ImageResolution"] = vtkSMPropertyHelper(options_, "ImageResolution").GetIntArray();
    saved["all_views"] = vtkSMPropertyHelper(options_, "SaveAllViews").GetAsInt() != 0;
  }
  chosen_.clear();
  options_ = nullptr;
  return hasWritten ? std::optional(saved) : std::nullopt;
}

} // namespace pvmcp
