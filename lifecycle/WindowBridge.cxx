#include "lifecycle/WindowBridge.h"

#include "engine/ParaViewEngine.h"
#include "history/files/CleanedCopies.h"
#include "lifecycle/Guards.h"
#include "lifecycle/Watchers.h"
#include "lifecycle/WindowHost.h"
#include "ui/BridgeModel.h"
#include "ui/Panel.h"
#include "ui/history/StepActions.h"
#include "ui/status/Status.h"
#include "ui/widgets/Widgets.h"

#include <QAbstractEventDispatcher>
#include <QAction>
#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QScreen>
#include <QThread>
#include <QToolBar>
#include <QWidget>
#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqPipelineSource.h>
#include <pqSettings.h>
#include <pqUndoStack.h>
#include <vtkSMCoreUtilities.h>
#include <vtkSMPropertyHelper.h>

namespace pvmcp {
namespace {

/// Connects ParaView's Undo and Redo actions, in the menu and the toolbar, to our history.
class EditMenuUndo : public QObject {
public:
  EditMenuUndo(BridgeModel& bridge, QWidget* window)
      : QObject(window), bridge_(bridge), actions_(new StepActions(bridge, window)) {
    actions_->setParent(this);
  }

  /// Call this once a step has cleared ParaView's undo stack. Until then, the actions use that stack.
  void takeOver() {
    if (!pqApplicationCore::instance()->getUndoStack() || std::exchange(hasTakenOver_, true))
      return;
    for (QAction* action : parent()->findChildren<QAction*>())
      for (QObject* reaction : QObjectList(action->children()))
        if (reaction->inherits("pqUndoRedoReaction")) {
          delete reaction;
          reroute(action, action->objectName().contains("Undo"));
        }
  }

private:
  void reroute(QAction* action, bool isUndo) {
    pqUndoStack* stack = pqApplicationCore::instance()->getUndoStack();
    const auto paraViewCan = [stack, isUndo] { return isUndo ? stack->canUndo() : stack->canRedo(); };
    connect(action, &QAction::triggered, this, [=] {
      // With native snapshots our history has the manual edits too. ParaView's undo would be recorded as one more edit.
      if (!bridge_.timeline().canSeeManualEdits() && paraViewCan())
        isUndo ? stack->undo() : stack->redo();
      else
        actions_->move(isUndo ? "undo" : "redo", {{"keep_camera", true}});
    });
    const auto refresh = [=] {
      action->setEnabled(paraViewCan() ||
                         !(isUndo ? bridge_.timeline().undoable() : bridge_.timeline().redoable()).empty());
    };
    connect(&bridge_, &BridgeModel::statusChanged, this, refresh);
    connect(stack, &pqUndoStack::stackChanged, this, refresh);
    action->setText(isUndo ? tr("&Undo") : tr("&Redo"));
    action->setStatusTip(isUndo ? tr("Undo the last step, whoever made it") : tr("Redo the step that was undone"));
    refresh();
  }

  BridgeModel& bridge_;
  StepActions* actions_;
  bool hasTakenOver_ = false;
};

constexpr int kQuietMs = 400;
constexpr int kMaintenanceMs = 30'000;
constexpr int kMaintenancePauseMs = 50;
constexpr int kSignalPollMs = 200;
constexpr int kRetryMs = 200;
constexpr int kDockWidth = 380;
constexpr QSize kLargestWindow(1920, 1200);

/// ParaView's first window leaves little room for the view. One whose size the user has chosen stays as it is.
void enlargeDefaultWindow(QMainWindow* window) {
  if (!qEnvironmentVariableIsSet("PARAVIEW_MCP_LISTEN") || !qEnvironmentVariableIsEmpty("PARAVIEW_MCP_KEEP_WINDOW") ||
      pqApplicationCore::instance()->settings()->contains("MainWindow/Size"))
    return;
  const QRect screen = window->screen()->availableGeometry();
  window->setGeometry({screen.topLeft(), screen.size().boundedTo(kLargestWindow)});
}

/// ParaView's Reload Files reads a table's cleaned copy again, and not the file that the analyst has changed.
void renewCleanedCopies(BridgeModel& bridge, QWidget* window) {
  pqPipelineSource* reader = pqActiveObjects::instance().activeSource();
  const char* property = reader ? vtkSMCoreUtilities::GetFileNameProperty(reader->getProxy()) : nullptr;
  if (property && originalOf(vtkSMPropertyHelper(reader->getProxy(), property).GetAsString()))
    bridge.run("execute_python", {{"code", "ReloadFiles(GetActiveSource())"}, {"title", "Reloaded the files"}}, window,
               requireSuccess);
}

/// Why a command must not start now, or null.
const char* busyReason() {
  const QWidget* dialog = QApplication::activeModalWidget();
  const bool isWelcome = dialog && dialog->inherits("pqWelcomeDialog"); // It is part of no operation.
  if (dialog && !isWelcome)
    return "the analyst to close a dialog";
  if (QThread::currentThread()->loopLevel() > (isWelcome ? 2 : 1) || QApplication::mouseButtons() != Qt::NoButton)
    return "the analyst to finish what they are doing";
  return pqActiveObjects::instance().activeServer() ? nullptr : "ParaView to connect to a server";
}

} // namespace

struct WindowBridge::Parts {
  WindowHost host;
  ViewWidgetKeeper viewWidgets;
  UnfinishedEdit unfinishedEdit;
  SavedFileWatcher savedFiles;
  Activity activity;
  std::unique_ptr<Engine> engine;
  BridgeModel bridge;
  std::unique_ptr<BridgeController> controller;
};

WindowBridge::WindowBridge() {
  // ParaView pumps events in the middle of its own operations: animations, state loads, layout changes.
  // Those never wait for events, so only a real event loop is ever about to block.
  connect(QAbstractEventDispatcher::instance(), &QAbstractEventDispatcher::aboutToBlock, this, &WindowBridge::onIdle);
  connect(qApp, &QCoreApplication::aboutToQuit, this, &WindowBridge::end);
  quietTimer_.setSingleShot(true);
  quietTimer_.setInterval(kQuietMs);
  connect(&quietTimer_, &QTimer::timeout, this, [this] { hasIdleWork_ = true; });
  resultsTimer_.setSingleShot(true);
  connect(&resultsTimer_, &QTimer::timeout, this, [this] { areResultsDue_ = !quietTimer_.isActive(); });
  retryTimer_.setSingleShot(true);
  retryTimer_.setInterval(kRetryMs);
  connect(&retryTimer_, &QTimer::timeout, this, &WindowBridge::wake);
}

WindowBridge::~WindowBridge() {
  end();
}

void WindowBridge::wake() {
  hasWork_ = true;
  QAbstractEventDispatcher::instance(thread())->wakeUp();
}

void WindowBridge::onIdle() {
  if (isBusy_ || hasEnded_ || (parts_ && !hasWork_ && !hasIdleWork_ && !areResultsDue_))
    return;
  const char* reason = busyReason();
  if (parts_)
    parts_->controller->queue().setBusyReason(reason ? reason : "");
  // A dialog at start-up must not keep agents from connecting and hearing why they wait.
  if (parts_ ? reason != nullptr : !pqActiveObjects::instance().activeServer() || !pqCoreUtilities::mainWidget())
    return;

  const QScopedValueRollback busy(isBusy_, true);
  if (!parts_) {
    begin();
  } else if (hasWork_.exchange(false)) {
    // It runs at once, so that no waiting step changes the scene that was saved.
    if (const std::optional<JsonValue> saved = parts_->savedFiles.takeSaved()) {
      showingFailure(pqCoreUtilities::mainWidget(), [&] { parts_->bridge.runNow("record_saved_file", *saved); });
      quietTimer_.start();
    }
    if (parts_->controller->queue().runNext()) {
      quietTimer_.start();
      wake(); // The window gets a turn between commands.
    } else if (parts_->controller->queue().isWaitingForAnalyst() && !retryTimer_.isActive()) {
      retryTimer_.start();
    }
    parts_->bridge.noteStatusChange();
  } else {
    doIdleWork();
  }
}

void WindowBridge::doIdleWork() {
  areResultsDue_ = false;
  if (std::exchange(hasIdleWork_, false)) {
    parts_->controller->recordIdleChanges();
    if (parts_->controller->maintain())
      QTimer::singleShot(kMaintenancePauseMs, this, [this] { hasIdleWork_ = true; });
  }
  try {
    resultsTimer_.start(parts_->bridge.checkResults());
  } catch (const std::runtime_error& error) {
    qWarning("ParaView MCP: the results could not be checked: %s", error.what());
  }
}

void WindowBridge::begin() {
  auto parts = std::make_unique<Parts>();
  BridgeModel* bridge = &parts->bridge;
  parts->engine = makeParaViewEngine(parts->host, parts->activity, [this](const Request& request) {
    quietTimer_.start();
    return parts_->controller->queue().runNow(request);
  });
  parts->controller = std::make_unique<BridgeController>(
      *parts->engine, parts->activity,
      BridgeController::Hooks{[this] { wake(); }, [bridge] { bridge->noteStatusChange(); },
                              [bridge](StepId id) { bridge->noteHistoryChange(id); }, false,
                              [work = &parts->unfinishedEdit] { return work->describe(); }});
  parts_ = std::move(parts);
  bridge->attach(*parts_->controller);
  connect(&parts_->savedFiles, &SavedFileWatcher::fileChosen, this, &WindowBridge::wake);
  connect(&parts_->host, &WindowHost::servicing, bridge, &BridgeModel::flush);
  connect(&parts_->host, &WindowHost::stopRequested, bridge, &BridgeModel::stopStep);
  connect(&parts_->host, &WindowHost::touched, this, [this] {
    if (!isBusy_)
      quietTimer_.start();
  });
  auto* maintenance = new QTimer(this);
  connect(maintenance, &QTimer::timeout, this, [this] { hasIdleWork_ = true; });
  maintenance->start(kMaintenanceMs);
  addToWindow();
  parts_->controller->startIfWanted();

  // A launcher's SIGTERM is a request to quit, not a crash to recover from.
  if (qEnvironmentVariableIsSet("PARAVIEW_MCP_LISTEN")) {
    platform::catchTermination();
    auto* poll = new QTimer(this);
    connect(poll, &QTimer::timeout, this, [this] {
      if (platform::terminationRequested() && !isBusy_)
        QCoreApplication::exit(0);
    });
    poll->start(kSignalPollMs);
  }
}

void WindowBridge::addToWindow() {
  auto* window = qobject_cast<QMainWindow*>(pqCoreUtilities::mainWidget());
  if (!window)
    return;
  auto* dock = new QDockWidget(tr("ParaView MCP"), window);
  dock->setObjectName("ParaViewMCPDock");
  dock->setWidget(new Panel(parts_->bridge, dock));
  if (!window->restoreDockWidget(dock)) {
    window->addDockWidget(Qt::RightDockWidgetArea, dock);
    // One above the other, each would get half of the height that it needs.
    if (auto* colors = window->findChild<QDockWidget*>("colorMapEditorDock"); colors && !colors->isFloating())
      window->tabifyDockWidget(colors, dock);
    window->resizeDocks({dock}, {kDockWidth}, Qt::Horizontal);
  }

  const auto reveal = [dock] {
    dock->show();
    dock->raise();
  };
  connect(&parts_->bridge, &BridgeModel::resultsWanted, dock, reveal);
  enlargeDefaultWindow(window);

  QToolBar* toolBar = window->addToolBar(tr("ParaView MCP"));
  toolBar->setObjectName("ParaViewMCPToolBar");
  auto* button = new StatusButton(parts_->bridge, toolBar);
  toolBar->addWidget(makeStopButton(parts_->bridge));
  toolBar->addWidget(button);
  auto* undo = new EditMenuUndo(parts_->bridge, window);
  connect(&parts_->host, &WindowHost::undoStackEmptied, undo, &EditMenuUndo::takeOver);
  windowParts_ << dock << toolBar << undo;

  for (QAction* reload : window->findChildren<QAction*>(QRegularExpression("^action(PB)?ReloadFiles$")))
    connect(reload, &QAction::triggered, button, [this, window] { renewCleanedCopies(parts_->bridge, window); });
  if (auto* tools = window->findChild<QMenu*>("menuTools")) {
    windowParts_ << tools->addSeparator();
    windowParts_ << tools->addAction(tr("ParaView MCP Panel"), dock, reveal);
    windowParts_ << tools->addAction(tr("ParaView MCP History"), button, &StatusButton::showPopup);
  }
}

void WindowBridge::end() {
  if (std::exchange(hasEnded_, true) || !parts_)
    return;
  if (pqActiveObjects::instance().activeServer())
    parts_->controller->recordLastScene();
  // The dock itself stays, so that the window's saved layout keeps its place.
  for (const QPointer<QObject>& part : windowParts_) {
    if (auto* dock = qobject_cast<QDockWidget*>(part))
      delete dock->widget();
    else
      delete part;
  }
  parts_.reset(); // While Python and the server manager are still there.
}

} // namespace pvmcp
