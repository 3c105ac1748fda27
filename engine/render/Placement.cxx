#include "engine/render/Placement.h"

#include "engine/Proxies.h"

#include <vtkPVDataInformation.h>
#include <vtkSMProxy.h>
#include <vtkTransform.h>

namespace pvmcp {

std::vector<vtkSMProxy*> displaysIn(vtkSMProxy* view) {
  std::vector<vtkSMProxy*> displays;
  for (vtkSMProxy* display : proxiesIn(view, "Representations"))
    if (numberIn(display, "Visibility") != 0 && inputOf(display).proxy)
      displays.push_back(display);
  return displays;
}

vtkSmartPointer<vtkTransform> placementOf(vtkSMProxy* display) {
  const auto triple = [&](const char* name, double fallback) {
    return std::array{numberIn(display, name, fallback, 0), numberIn(display, name, fallback, 1),
                      numberIn(display, name, fallback, 2)};
  };
  const auto origin = triple("Origin", 0);
  const auto angles = triple("Orientation", 0);
  auto placement = vtkSmartPointer<vtkTransform>::New(); // In the order of vtkProp3D.
  placement->Translate(triple(display->GetProperty("Translation") ? "Translation" : "Position", 0).data());
  placement->Translate(origin.data());
  placement->RotateZ(angles[2]);
  placement->RotateX(angles[0]);
  placement->RotateY(angles[1]);
  placement->Scale(triple("Scale", 1).data());
  placement->Translate(-origin[0], -origin[1], -origin[2]);
  return placement;
}

vtkBoundingBox worldBoundsOf(vtkSMProxy* display) {
  vtkPVDataInformation* data = computedData(inputOf(display));
  if (!data || !vtkBoundingBox::IsValid(data->GetBounds()))
    return {};
  const vtkSmartPointer<vtkTransform> placement = placementOf(display);
  vtkBoundingBox bounds;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<double, 3> point{};
    vtkBoundingBox(data->GetBounds()).GetCorner(corner, point.data());
    bounds.AddPoint(placement->TransformDoublePoint(point.data()));
  }
  return bounds;
}

} // namespace pvmcp
