#pragma once

#include <vtkBoundingBox.h>
#include <vtkSmartPointer.h>

#include <vector>

class vtkSMProxy;
class vtkTransform;

namespace pvmcp {

/// The visible displays of a view: of sources, and not legends.
std::vector<vtkSMProxy*> displaysIn(vtkSMProxy* view);
/// A display's own translation, rotation and scale.
vtkSmartPointer<vtkTransform> placementOf(vtkSMProxy* display);
/// The bounds of a display's data after that transform. Not valid if it has no data.
vtkBoundingBox worldBoundsOf(vtkSMProxy* display);

} // namespace pvmcp
