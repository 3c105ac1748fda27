#include "lifecycle/WindowHost.h"

#include "engine/Proxies.h"
#include "ui/widgets/Widgets.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqMultiViewWidget.h>
#include <pqProgressManager.h>
#include <pqProxy.h>
#include <pqProxyWidget.h>
#include <pqQVTKWidget.h>
#include <pqServer.h>
#include <pqServerManagerModel.h>
#include <pqTabbedMultiViewWidget.h>
#include <pqUndoStack.h>
#include <pqView.h>
#include <vtkSMProxy.h>
#include <vtkSMSession.h>

#include <QApplication>
#include <QImage>
#include <QKeyEvent>
#include <QStackedWidget>
#include <QTabWidget>
#include <QTableView>
#include <QTimer>
#include <QWindow>

namespace pvmcp {
namespace {

template <typename Item>
Item* itemOf(vtkSMProxy* proxy) {
  return pqApplicationCore::instance()->getServerManagerModel()->findItem<Item*>(proxy);
}

Host::Scope atEnd(std::function<void()> action) {
  return {nullptr, [action = std::move(action)](void*) { action(); }};
}

/// Lets widgets be laid out and painted. ParaView's timers stay out, since they render and edit.
void processWindowEvents(QEventLoop::ProcessEventsFlags flags = {}) {
  QCoreApplication::processEvents(flags | QEventLoop::X11ExcludeTimers);
}

/// Holds back all timers but those that mean "as soon as possible". The others fire again later.
class OnlyDeferredWork : public QObject {
protected:
  bool eventFilter(QObject* receiver, QEvent* event) override {
    if (event->type() != QEvent::Timer)
      return false;
    const auto* timer = qobject_cast<QTimer*>(receiver);
    return !timer || !timer->isSingleShot() || timer->interval() != 0;
  }
};

QWidget* widgetOf(vtkSMProxy* viewOrLayout) {
  if (auto* view = itemOf<pqView>(viewOrLayout))
    return view->widget();
  for (pqMultiViewWidget* tab : pqCoreUtilities::mainWidget()->findChildren<pqMultiViewWidget*>())
    if (static_cast<void*>(tab->layoutManager()) == viewOrLayout)
      return tab;
  return nullptr;
}

} // namespace

WindowHost::WindowHost() {
  // The Find Data panel's table goes on reading the view of a session that has ended, and crashes when it is laid out.
  const auto ended = std::make_shared<vtkWeakPointer<vtkSMSession>>();
  pqServerManagerModel* items = pqApplicationCore::instance()->getServerManagerModel();
  connect(items, &pqServerManagerModel::aboutToRemoveServer, this,
          [ended](pqServer* server) { *ended = server->session(); });
  connect(items, &pqServerManagerModel::serverAdded, this, [ended](pqServer* server) {
    for (QWidget* widget : server->session() == ended->Get() ? QWidgetList() : QApplication::allWidgets())
      if (auto* table = qobject_cast<QTableView*>(widget);
          table && table->parentWidget() && table->parentWidget()->inherits("pqFindDataCurrentSelectionFrame"))
        table->setModel(nullptr);
  });
  connect(items, &pqServerManagerModel::modifiedStateChanged, this, [this](pqServerManagerModelItem* item) {
    auto* proxy = qobject_cast<pqProxy*>(item);
    if (proxy && isEditing_ && proxy->modifiedState() == pqProxy::MODIFIED)
      modifiedDuringStep_ << proxy;
    if (proxy && appliedChanged)
      appliedChanged(proxy->getProxy());
  });
}

void WindowHost::serviceWindow() {
  if (std::exchange(isServicing_, true))
    return;
  qApp->installEventFilter(this);
  // While a filter runs, ParaView drops all clicks and keys, even on Stop. Our event filter replaces that blocking.
  pqProgressManager* progress = pqApplicationCore::instance()->getProgressManager();
  const bool wasUnblocked = progress->unblockEvents(true);
  Q_EMIT servicing();
  processWindowEvents();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest); // Shows the answer to a click at once.
  progress->unblockEvents(wasUnblocked);
  qApp->removeEventFilter(this);
  isServicing_ = false;
}

bool WindowHost::eventFilter(QObject* receiver, QEvent* event) {
  const auto* widget = qobject_cast<QWidget*>(receiver);
  const auto isBlocked = [widget](DuringSteps needed) { return widget && allowedIn(widget) < needed; };
  const auto isEscape = [event] { return static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape; };
  switch (event->type()) {
  // Escape must arrive as a key press. Otherwise a shortcut would take it, and shortcuts are blocked.
  case QEvent::ShortcutOverride:
    event->setAccepted(isEscape());
    return isEscape();
  case QEvent::KeyPress:
    if (isEscape())
      Q_EMIT stopRequested();
    return isEscape() || isBlocked(DuringSteps::Everything);
  case QEvent::MouseButtonPress:
  case QEvent::MouseButtonDblClick:
  case QEvent::MouseMove:
    return isBlocked(DuringSteps::Everything);
  case QEvent::Wheel:
    return isBlocked(DuringSteps::Scrolling);
  case QEvent::ContextMenu:
  case QEvent::Drop:
    return widget != nullptr;
  case QEvent::Close:
    if (auto* window = qobject_cast<QWindow*>(receiver))
      widget = QWidget::find(window->winId());
    if (widget && (widget->windowType() == Qt::Popup || allowedIn(widget) == DuringSteps::Everything))
      return false;
    event->ignore();
    return true;
  default:
    return event->type() == QEvent::Shortcut;
  }
}

Host::Scope WindowHost::beginEditing() {
  BEGIN_UNDO_EXCLUDE();
  declinedDialogs_.clear();
  isEditing_ = true;
  // The lock turns off ParaView's own event loop and Abort button, which would let anything happen inside a step.
  pqProgressManager* progress = pqApplicationCore::instance()->getProgressManager();
  if (paraViewVersion().pumpsEventsDuringFilters())
    progress->lockProgress(this);
  return atEnd([this, progress, decliner = std::make_shared<DialogDecliner>(declinedDialogs_)] {
    progress->unlockProgress(this);
    isEditing_ = false;
    // The Properties panel mistakes some of our values for edits and lights the Apply button. That is reset here.
    // Proxies that the analyst had modified before stay modified.
    for (const QPointer<pqProxy>& proxy : std::exchange(modifiedDuringStep_, {}))
      if (proxy && proxy->modifiedState() == pqProxy::MODIFIED)
        proxy->setModifiedState(pqProxy::UNMODIFIED);
    END_UNDO_EXCLUDE();
  });
}

Host::Scope WindowHost::holdPainting() {
  paintGuard_.hold();
  return atEnd([this] { paintGuard_.release(); });
}

void WindowHost::finishPendingUpdates() {
  // Some property widgets write their values back a moment later, sometimes changed: the series editor assigns a
  // chart's colors by position. Their pending events are processed now, while they cannot apply changes.
  QList<QPointer<pqProxyWidget>> panels;
  for (QWidget* widget : QApplication::allWidgets())
    if (auto* panel = qobject_cast<pqProxyWidget*>(widget); panel && panel->applyChangesImmediately()) {
      panel->setApplyChangesImmediately(false);
      panels << panel;
    }
  OnlyDeferredWork filter;
  qApp->installEventFilter(&filter);
  QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::ExcludeSocketNotifiers);
  for (const QPointer<pqProxyWidget>& panel : panels)
    if (panel)
      panel->setApplyChangesImmediately(true);
}

void WindowHost::publishChanges(const std::function<bool(vtkSMProxy*)>& isDrawn) {
  // ParaView's undo stack is cleared, since its entries refer to the scene before our edits. Our history has them all.
  if (pqUndoStack* stack = pqApplicationCore::instance()->getUndoStack();
      stack && (stack->canUndo() || stack->canRedo()))
    stack->clear();
  Q_EMIT undoStackEmptied();
  for (pqView* view : pqApplicationCore::instance()->getServerManagerModel()->findItems<pqView*>())
    isDrawn(view->getProxy()) ? view->cancelPendingRenders() : view->render();
}

bool WindowHost::isOnScreen(vtkSMProxy* viewOrLayout) const {
  const QWidget* widget = widgetOf(viewOrLayout);
  return widget && widget->isVisible();
}

bool WindowHost::isUnapplied(vtkSMProxy* proxy) const {
  const auto* item = itemOf<pqProxy>(proxy);
  return item && item->modifiedState() == pqProxy::UNINITIALIZED;
}

void WindowHost::setUnapplied(vtkSMProxy* proxy, bool unapplied) {
  if (auto* item = itemOf<pqProxy>(proxy))
    item->setModifiedState(unapplied ? pqProxy::UNINITIALIZED : pqProxy::UNMODIFIED);
}

std::optional<std::array<int, 2>> WindowHost::sizeInWindow(vtkSMProxy* view) const {
  auto* item = itemOf<pqView>(view);
  const auto* widget = item ? qobject_cast<pqQVTKWidget*>(item->widget()) : nullptr;
  if (!widget)
    return std::nullopt;
  const QSize size = widget->size() * widget->devicePixelRatioF();
  return {{size.width(), size.height()}};
}

Host::Scope WindowHost::reveal(vtkSMProxy* viewOrLayout) {
  QWidget* page = widgetOf(viewOrLayout);
  while (page && !qobject_cast<QStackedWidget*>(page->parentWidget()))
    page = page->parentWidget();
  const QPointer<QStackedWidget> pages = page ? qobject_cast<QStackedWidget*>(page->parentWidget()) : nullptr;
  // The page is switched without signals, so that the active view does not change.
  const auto show = [pages](int index) {
    const QSignalBlocker quiet(pages);
    pages->setCurrentIndex(index);
    processWindowEvents(QEventLoop::ExcludeUserInputEvents);
  };
  if (!pages || isOnScreen(viewOrLayout))
    return {};
  const int current = pages->currentIndex();
  show(pages->indexOf(page));
  return atEnd([show, current] {
    show(current);
    pqApplicationCore::instance()->render(); // The capture drew over what the analyst saw.
  });
}

Raster WindowHost::grab(vtkSMProxy* view) {
  QWidget* widget = view ? widgetOf(view) : pqCoreUtilities::mainWidget();
  if (!widget || !widget->isVisible())
    return {};
  if (auto* table = view && view->GetXMLName() == std::string("SpreadSheetView") ? itemOf<pqView>(view) : nullptr)
    table->forceRender();
  const QImage image = widget->grab().toImage().convertToFormat(QImage::Format_RGB888);
  Raster raster{image.width(), image.height(), {}};
  for (int row = image.height() - 1; row >= 0; --row)
    raster.pixels.append(reinterpret_cast<const char*>(image.constScanLine(row)),
                         3 * static_cast<std::size_t>(image.width()));
  return raster;
}

} // namespace pvmcp
