#include "lifecycle/UnfinishedEdit.h"

#include <QApplication>
#include <QKeyEvent>
#include <QWidget>
#include <pqApplicationCore.h>
#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <pqServerManagerModel.h>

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
  return std::any_of(sources.begin(), sources.end(),
                     [](const pqPipelineSource* source) { return source->modifiedState() != pqProxy::UNMODIFIED; });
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

} // namespace pvmcp
