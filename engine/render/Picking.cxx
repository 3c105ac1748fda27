#include "engine/render/Picking.h"

#include "engine/render/Placement.h"

#include <vtkMath.h>
#include <vtkRenderer.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkTransform.h>

namespace pvmcp {

std::optional<Picked> pickAt(vtkSMProxy* view, int x, int y) {
  auto* renderView = vtkSMRenderViewProxy::SafeDownCast(view);
  vtkSMProxy* display = renderView->Pick(x, y);
  if (!display || !inputOf(display).proxy)
    return std::nullopt;
  const auto unproject = [&](double right, double depth) {
    vtkRenderer* renderer = renderView->GetRenderer();
    renderer->SetDisplayPoint(x + right, y + 0.5, depth);
    renderer->DisplayToWorld();
    std::array<double, 3> point{};
    placementOf(display)->GetLinearInverse()->TransformPoint(renderer->GetWorldPoint(), point.data());
    return point;
  };
  const auto [nearX, nearY, nearZ] = unproject(0.5, 0);
  const auto far = unproject(0.5, 1);
  return Picked{inputOf(display),
                {nearX, nearY, nearZ, far[0], far[1], far[2]},
                std::sqrt(vtkMath::Distance2BetweenPoints(far.data(), unproject(3.5, 1).data()))};
}

} // namespace pvmcp
