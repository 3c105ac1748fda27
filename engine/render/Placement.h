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
/// Where that puts its data. Not valid if it has none.
vtkBoundingBox worldBoundsOf(vtkSMProxy* display);

} // namespace pvmcp
