#include "engine/snapshot/CameraExtras.h"

#include "common/Text.h"

#include <vtkCamera.h>
#include <vtkPVOrthographicSliceView.h>
#include <vtkRenderer.h>
#include <vtkSMRenderViewProxy.h>

namespace pvmcp {
namespace {

/// A slice view's three flat panes have cameras of their own.
std::map<std::string, vtkRenderer*> panesOf(vtkSMProxy* view) {
  std::map<std::string, vtkRenderer*> panes;
  auto* slices = vtkPVOrthographicSliceView::SafeDownCast(view->GetClientSideObject());
  for (int pane = 0; slices && pane < 3; ++pane)
    panes[fmt::format("Pane{}", pane)] = slices->GetRenderer(vtkPVOrthographicSliceView::SAGITTAL_VIEW_RENDERER + pane);
  return panes;
}

} // namespace

CameraExtras cameraExtrasOf(vtkSMProxy* view) {
  auto* renderView = vtkSMRenderViewProxy::SafeDownCast(view);
  vtkCamera* camera = renderView ? renderView->GetActiveCamera() : nullptr;
  CameraExtras extras;
  if (!camera)
    return extras;
  if (const double* center = camera->GetWindowCenter(); center[0] != 0 || center[1] != 0)
    extras["WindowCenter"] = {center[0], center[1]};
  if (const double* shear = camera->GetViewShear(); shear[0] != 0 || shear[1] != 0)
    extras["ViewShear"] = {shear[0], shear[1], shear[2]};
  if (camera->GetUseHorizontalViewAngle())
    extras["UseHorizontalViewAngle"] = {1.0};
  for (const auto& [name, pane] : panesOf(view)) {
    const double* from = pane->GetActiveCamera()->GetPosition();
    const double* to = pane->GetActiveCamera()->GetFocalPoint();
    extras[name] = {from[0], from[1], from[2], to[0], to[1], to[2], pane->GetActiveCamera()->GetParallelScale()};
  }
  return extras;
}

void setCameraExtras(vtkSMProxy* view, const CameraExtras& extras) {
  vtkCamera* camera = vtkSMRenderViewProxy::SafeDownCast(view)->GetActiveCamera();
  const std::vector<double> center =
      extras.count("WindowCenter") != 0 ? extras.at("WindowCenter") : std::vector{0.0, 0.0};
  const std::vector<double> shear =
      extras.count("ViewShear") != 0 ? extras.at("ViewShear") : std::vector{0.0, 0.0, 1.0};
  camera->SetWindowCenter(center[0], center[1]);
  camera->SetViewShear(shear[0], shear[1], shear[2]);
  camera->SetUseHorizontalViewAngle(extras.count("UseHorizontalViewAngle") != 0);
  for (const auto& [name, pane] : panesOf(view)) {
    if (extras.count(name) == 0)
      continue;
    const std::vector<double>& numbers = extras.at(name);
    pane->GetActiveCamera()->SetPosition(&numbers.at(0));
    pane->GetActiveCamera()->SetFocalPoint(&numbers.at(3));
    pane->GetActiveCamera()->SetParallelScale(numbers.at(6));
  }
}

} // namespace pvmcp
