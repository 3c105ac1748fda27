#include "lifecycle/Guards.h"

#include "common/Text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QMessageBox>
#include <QTextDocumentFragment>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqProgressManager.h>
#include <pqServerManagerModel.h>
#include <pqView.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>

namespace pvmcp {
namespace {

std::string wordsOf(const QDialog& dialog) {
  QStringList parts{dialog.windowTitle()};
  for (const QLabel* label : dialog.findChildren<QLabel*>())
    parts << QTextDocumentFragment::fromHtml(label->text()).toPlainText();
  parts.removeAll({});
  return shortened(parts.join(" | ").simplified().toStdString(), 400);
}

void decline(QDialog* dialog) {
  // A message box that is only rejected gives the number of its first button, which often means yes.
  auto* box = qobject_cast<QMessageBox*>(dialog);
  if (!box)
    dialog->reject();
  // OK is preferred, since ParaView's other button may turn the message off for good.
  else if (!box->close() && !box->buttons().isEmpty())
    (box->button(QMessageBox::Ok) ? box->button(QMessageBox::Ok) : box->buttons().last())->click();
}

constexpr float kBeforeTheTab = 1;

pqServerManagerModel& items() {
  return *pqApplicationCore::instance()->getServerManagerModel();
}

void keep(vtkSMViewProxy* proxy) {
  if (auto* view = items().findItem<pqView*>(proxy); view && view->widget() && view->widget()->parent())
    view->widget()->setParent(pqCoreUtilities::mainWidget()); // Hidden, and in the same OpenGL context.
}

void keepThoseWithoutLayout(unsigned long, void*) {
  for (pqView* view : items().findItems<pqView*>())
    if (!vtkSMViewLayoutProxy::FindLayout(view->getViewProxy()))
      keep(view->getViewProxy());
}

} // namespace

DialogDecliner::DialogDecliner(std::vector<std::string>& declined) : declined_(declined) {
  qApp->installEventFilter(this);
}

bool DialogDecliner::eventFilter(QObject* receiver, QEvent* event) {
  auto* dialog = event->type() == QEvent::Show && !event->spontaneous() ? qobject_cast<QDialog*>(receiver) : nullptr;
  if (dialog && dialog->isModal() && !dialog->inherits("QProgressDialog")) {
    if (const std::string words = wordsOf(*dialog); !holds(declined_, words))
      declined_.push_back(words);
    QMetaObject::invokeMethod(
        dialog, [dialog] { decline(dialog); }, Qt::QueuedConnection);
  }
  return false;
}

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

ViewWidgetKeeper::ViewWidgetKeeper() {
  connect(&items(), &pqServerManagerModel::proxyAdded, this, &ViewWidgetKeeper::watch);
  connect(&items(), &pqServerManagerModel::preProxyRemoved, this, &ViewWidgetKeeper::release);
  for (pqProxy* item : items().findItems<pqProxy*>())
    watch(item);
}

void ViewWidgetKeeper::watch(pqProxy* item) {
  if (vtkSMProxy* layout = vtkSMViewLayoutProxy::SafeDownCast(item->getProxy()))
    layouts_.try_emplace(layout, layout, std::initializer_list<unsigned long>{vtkCommand::ConfigureEvent},
                         keepThoseWithoutLayout, kBeforeTheTab);
}

void ViewWidgetKeeper::release(pqProxy* item) {
  if (auto* layout = vtkSMViewLayoutProxy::SafeDownCast(item->getProxy())) {
    layouts_.erase(layout);
    for (vtkSMViewProxy* view : layout->GetViews())
      keep(view);
  } else if (auto* view = qobject_cast<pqView*>(item);
             view && view->widget() && view->widget()->parent() == pqCoreUtilities::mainWidget()) {
    delete view->widget();
  }
}

} // namespace pvmcp
