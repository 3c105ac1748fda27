#include "lifecycle/Watchers.h"

#include "common/Text.h"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>
#include <pqApplicationCore.h>
#include <pqFileDialog.h>
#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <pqProxyWidget.h>
#include <pqServerManagerModel.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

constexpr int kPauseInTypingMs = 4000;
constexpr int kPauseInEditingMs = 20'000;

bool isInside(const QWidget* widget, const char* className) {
  for (; widget; widget = widget->parentWidget())
    if (widget->inherits(className))
      return true;
  return false;
}

bool isApplyLit() {
  const auto sources = pqApplicationCore::instance()->getServerManagerModel()->findItems<pqPipelineSource*>();
  return anyOf(sources, [](const pqPipelineSource* source) { return source->modifiedState() != pqProxy::UNMODIFIED; });
}

} // namespace

UnfinishedEdit::UnfinishedEdit() {
  qApp->installEventFilter(this);
  // The builder makes what is chosen from a menu, and nothing that Python makes.
  const auto beginEditing = [this] { editingLastsUntil_.setRemainingTime(kPauseInEditingMs); };
  pqObjectBuilder* builder = pqApplicationCore::instance()->getObjectBuilder();
  connect(builder, &pqObjectBuilder::sourceCreated, this, beginEditing);
  connect(builder, &pqObjectBuilder::filterCreated, this, beginEditing);
}

std::string UnfinishedEdit::describe() const {
  if (typedIn_ && typedIn_->isVisible() && !typingLastsUntil_.hasExpired())
    return "typing";
  return !editingLastsUntil_.hasExpired() && isApplyLit() ? "editing properties that are not yet applied" : "";
}

bool UnfinishedEdit::eventFilter(QObject* receiver, QEvent* event) {
  if (event->type() == QEvent::FocusOut && receiver == typedIn_)
    typedIn_ = nullptr;
  if ((event->type() != QEvent::KeyPress && event->type() != QEvent::MouseButtonPress) || !receiver->isWidgetType())
    return false;
  auto* widget = static_cast<QWidget*>(receiver);
  if (isInside(widget, "pqProxyWidget"))
    editingLastsUntil_.setRemainingTime(kPauseInEditingMs);
  const bool isOurs = isInside(widget, "pvmcp::Panel") || isInside(widget, "pvmcp::StatusButton");
  const bool takesText = widget->inherits("QLineEdit") || widget->inherits("QAbstractSpinBox") ||
                         widget->inherits("QTextEdit") || widget->inherits("QPlainTextEdit");
  if (event->type() == QEvent::KeyPress && takesText && !isOurs) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    typedIn_ = key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Escape ? nullptr : widget;
    typingLastsUntil_.setRemainingTime(kPauseInTypingMs);
  }
  return false;
}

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
