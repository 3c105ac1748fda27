#pragma once

#include "engine/Host.h"

#include <QObject>

namespace pvmcp {

/// The engine's host in ParaView's GUI.
class WindowHost : public QObject, public Host {
  Q_OBJECT

public:
  WindowHost();

  bool hasWindow() const override { return true; }
  void breathe() override;
  Scope excludeFromUndo() override;
  void settle() override;
  void publishChanges() override;
  void sceneTouched() override { Q_EMIT touched(); }
  bool isUnapplied(vtkSMProxy* proxy) const override;
  void setUnapplied(vtkSMProxy* proxy, bool unapplied) override;
  Scope reveal(vtkSMProxy* viewOrLayout) override;
  Raster grab(vtkSMProxy* view) override;

Q_SIGNALS:
  void touched();
  /// Timers do not fire during a breath, so what must look alive updates on this.
  void breathing();

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  bool isBreathing_ = false;
};

} // namespace pvmcp
