#pragma once

#include "engine/Host.h"
#include "lifecycle/Guards.h"

#include <utility>

class pqProxy;

namespace pvmcp {

/// The engine's host in ParaView's GUI.
class WindowHost : public QObject, public Host {
  Q_OBJECT

public:
  WindowHost();

  bool hasWindow() const override { return true; }
  void serviceWindow() override;
  Scope beginEditing() override;
  std::vector<std::string> takeDeclinedDialogs() override { return std::exchange(declinedDialogs_, {}); }
  Scope holdPainting() override;
  void finishPendingUpdates() override;
  void publishChanges(const std::function<bool(vtkSMProxy*)>& isDrawn) override;
  bool isOnScreen(vtkSMProxy* viewOrLayout) const override;
  void sceneTouched() override { Q_EMIT touched(); }
  bool isUnapplied(vtkSMProxy* proxy) const override;
  void setUnapplied(vtkSMProxy* proxy, bool unapplied) override;
  std::optional<std::array<int, 2>> sizeInWindow(vtkSMProxy* view) const override;
  Scope reveal(vtkSMProxy* viewOrLayout) override;
  Raster grab(vtkSMProxy* view) override;

Q_SIGNALS:
  void touched();
  /// Emitted when the window processes events during a step. Timers do not fire then, so widgets update on this signal.
  void servicing();
  void stopRequested();
  void undoStackEmptied();

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  PaintGuard paintGuard_;
  std::vector<std::string> declinedDialogs_;
  QList<QPointer<pqProxy>> modifiedDuringStep_; ///< The proxies that lit the Apply button during our edits.
  bool isEditing_ = false;
  bool isServicing_ = false;
};

} // namespace pvmcp
