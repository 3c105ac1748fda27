#pragma once

#include <vtkBoundingBox.h>

#include <vector>

class vtkSMProxy;

namespace pvmcp {

/// The visible displays of a view: of sources, and not legends.
std::vector<vtkSMProxy*> displaysIn(vtkSMProxy* view);
/// Where a display puts its data, after its own translation, rotation and scale. Not valid if it has none.
vtkBoundingBox worldBoundsOf(vtkSMProxy* display);

} // namespace pvmcp
