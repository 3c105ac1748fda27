#include "lifecycle/PaintGuard.h"

#include <pqApplicationCore.h>
#include <pqProgressManager.h>

#include <QApplication>

namespace pvmcp {

PaintGuard::PaintGuard() {
  pqProgressManager* progress = pqApplicationCore::instance()->getProgressManager();
  connect(progress, &pqProgressManager::progressStartEvent, this, &PaintGuard::hold);
  connect(progress, &pqProgressManager::progressEndEvent, this, &PaintGuard::release);
}

void PaintGuard::hold() {
  if (holds_++ == 0)
    qApp->installEventFilter(this);
}

void PaintGuard::release() {
  // There is no hold to release if this guard was created while ParaView was already showing progress.
  if (holds_ == 0 || --holds_ > 0)
    return;
  qApp->removeEventFilter(this);
  for (const QPointer<QWidget>& view : std::exchange(unpainted_, {}))
    if (view)
      view->update();
}

bool PaintGuard::eventFilter(QObject* receiver, QEvent* event) {
  if (event->type() != QEvent::Paint || !receiver->inherits("QVTKOpenGLNativeWidget"))
    return false;
  if (auto* view = static_cast<QWidget*>(receiver); !unpainted_.contains(view))
    unpainted_ << view;
  return true;
}

} // namespace pvmcp
