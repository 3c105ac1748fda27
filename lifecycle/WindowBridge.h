#pragma once

#include <QObject>
#include <QPointer>
#include <QTimer>

#include <atomic>
#include <memory>

namespace pvmcp {

/// Runs the bridge inside ParaView's GUI: starts it once the application is up, runs its commands when the
/// application is idle, and adds the panel to the window.
class WindowBridge : public QObject {
  Q_OBJECT

public:
  WindowBridge();
  ~WindowBridge() override;

private:
  struct Parts;

  void onIdle();
  void doIdleWork();
  void begin();
  void addToWindow();
  void wake();
  void end();

  std::unique_ptr<Parts> parts_;
  QList<QPointer<QObject>> windowParts_;
  QTimer quietTimer_;
  QTimer retryTimer_;
  QTimer resultsTimer_;
  std::atomic<bool> hasWork_{false};
  bool hasIdleWork_ = false;
  bool areResultsDue_ = false;
  bool isBusy_ = false;
  bool hasEnded_ = false;
};

} // namespace pvmcp
