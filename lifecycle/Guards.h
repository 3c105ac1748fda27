#pragma once

#include "engine/Observation.h"

#include <QObject>
#include <QPointer>
#include <QWidget>

#include <map>
#include <string>
#include <vector>

class pqProxy;
class vtkSMProxy;

/// These keep ParaView's window from harm while the scene is edited by other means than its own.
namespace pvmcp {

/// While it lives, each modal dialog that opens is declined at once, and what it said is noted.
class DialogDecliner : public QObject {
public:
  explicit DialogDecliner(std::vector<std::string>& declined);

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  std::vector<std::string>& declined_;
};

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

/// ParaView deletes a view's widget when the view leaves its layout, or the layout goes. A render view is then
/// blank for good, and a spreadsheet crashes. This keeps such widgets until their views come back or go too.
class ViewWidgetKeeper : public QObject {
public:
  ViewWidgetKeeper();

private:
  void watch(pqProxy* item);
  void release(pqProxy* item);

  std::map<vtkSMProxy*, Observation> layouts_;
};

} // namespace pvmcp
