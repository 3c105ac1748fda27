#pragma once

#include "engine/Observation.h"

#include <QObject>

#include <map>

class pqProxy;
class vtkSMProxy;

namespace pvmcp {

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
