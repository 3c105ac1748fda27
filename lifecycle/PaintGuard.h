#pragma once

#include <QObject>
#include <QPointer>
#include <QWidget>

namespace pvmcp {

/// A view that is painted may render, and so update its pipeline. ParaView repaints the window to show a filter's
/// progress, and the filter would then be run again from inside itself. This puts such paints off until it is done.
class PaintGuard : public QObject {
public:
  PaintGuard();

  /// Each `hold` needs a `release`.
  void hold();
  void release();

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  int holds_ = 0;
  QList<QPointer<QWidget>> unpainted_;
};

} // namespace pvmcp
