#include "engine/findings/Gathering.h"

#include "engine/inspect/Diagnosis.h"
#include "engine/inspect/Phrases.h"
#include "engine/render/Frames.h"
#include "engine/render/Placement.h"

#include <vtkCamera.h>
#include <vtkMatrix4x4.h>
#include <vtkPVDataInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkRenderer.h>
#include <vtkSMRenderViewProxy.h>

namespace pvmcp {
namespace {

using Homogeneous = std::array<double, 4>;

/// Sets where the bounds are on screen. Their edges are cut where they pass behind the camera.
void project(const vtkBoundingBox& bounds, vtkCamera* camera, const PixelBox& viewport, DisplayFacts& facts) {
  std::array<Homogeneous, 8> corners{};
  for (int i = 0; i < 8; ++i) {
    Homogeneous world{0, 0, 0, 1};
    bounds.GetCorner(i, world.data());
    camera->GetViewTransformMatrix()->MultiplyPoint(world.data(), corners[i].data());
    const double depth = -corners[i][2];
    facts.depth =
        i == 0 ? Range{depth, depth} : Range{std::min(facts.depth[0], depth), std::max(facts.depth[1], depth)};
  }
  vtkMatrix4x4* projection = camera->GetProjectionTransformMatrix(viewport.width() / viewport.height(), -1, 1);
  const auto add = [&](const Homogeneous& eye) {
    Homogeneous clip{};
    projection->MultiplyPoint(eye.data(), clip.data());
    const double x = (clip[0] / clip[3] + 1) / 2 * viewport.width();
    const double y = (clip[1] / clip[3] + 1) / 2 * viewport.height();
    facts.box = facts.box.joined({x, y, x, y});
  };
  const double limit = -1e-6 * std::abs(facts.depth[1]);
  for (int i = 0; i < 8; ++i) {
    const Homogeneous& from = corners[i];
    if (from[2] >= limit && !camera->GetParallelProjection())
      continue;
    add(from);
    for (const int neighbour : {i ^ 1, i ^ 2, i ^ 4})
      if (const Homogeneous& to = corners[neighbour]; to[2] >= limit && !camera->GetParallelProjection()) {
        const double part = (limit - from[2]) / (to[2] - from[2]);
        add({from[0] + part * (to[0] - from[0]), from[1] + part * (to[1] - from[1]), limit, 1});
      }
  }
  const double middle = (std::max(facts.depth[0], 0.0) + facts.depth[1]) / 2;
  const double halfHeight = camera->GetParallelProjection()
                                ? camera->GetParallelScale()
                                : middle * std::tan(vtkMath::RadiansFromDegrees(camera->GetViewAngle() / 2));
  facts.pixelLength = 2 * halfHeight / viewport.height();
}

/// Of something that lies in one plane, as its bounds tell or the slice that it comes from.
std::optional<Vector> normalOf(const Port& source, const vtkBoundingBox& bounds) {
  Vector flat{};
  for (int axis = 0; axis < 3; ++axis)
    flat[axis] = bounds.GetLength(axis) <= 1e-5 * bounds.GetMaxLength() ? 1 : 0;
  if (const double flatAxes = flat[0] + flat[1] + flat[2]; flatAxes > 0)
    return flatAxes == 1 ? std::optional(flat) : std::nullopt;
  const std::vector<vtkSMProxy*> planes = proxiesIn(source.proxy, "CutFunction");
  const bool isMovedByDisplay = bounds != vtkBoundingBox(computedData(source)->GetBounds());
  if (planes.empty() || orEmpty(planes[0]->GetXMLName()) != "Plane" || isMovedByDisplay ||
      numbersIn(source.proxy, "ContourValues").size() != 1 || numberIn(source.proxy, "PreserveInputCells") != 0)
    return std::nullopt;
  Vector normal = tripleIn(planes[0], "Normal");
  return vtkMath::Normalize(normal.data()) > 0 ? std::optional(normal) : std::nullopt;
}

Strings replacedInputsOf(vtkSMProxy* source) {
  Strings names;
  for (vtkSMProxy* filter = source; inputOf(filter).proxy; filter = inputOf(filter).proxy) {
    vtkPVXMLElement* hint = filter->GetHints() ? filter->GetHints()->FindNestedElementByName("Visibility") : nullptr;
    if (hint && orEmpty(hint->GetAttribute("replace_input")) == "0")
      break;
    names.push_back(subjectOf(inputOf(filter).proxy));
  }
  return names;
}

DisplayFacts factsOfDisplay(vtkSMRenderViewProxy* view, vtkSMProxy* display, const PixelBox& viewport) {
  const Port source = inputOf(display);
  vtkPVDataInformation* data = computedData(source);
  DisplayFacts facts{subjectOf(source.proxy), subjectFor(display),
                     "Hide(" + codeFor(source.proxy) + viewArgument(view) + ")", textIn(display, "Representation")};
  facts.id = display->GetGlobalID();
  facts.opacity = facts.isVolume() ? 1 : numberIn(display, "Opacity", 1);
  facts.solidColor = tripleIn(display, "DiffuseColor");
  facts.points = data->GetNumberOfPoints();
  facts.cells = data->GetNumberOfCells();
  facts.isEmpty = isEmpty(data);
  for (Port port = source; port.proxy && facts.isEmpty && !facts.whyEmpty; port = inputOf(port.proxy))
    facts.whyEmpty = explainEmptiness(port.proxy, subjectOf(view));
  facts.replacedInputs = replacedInputsOf(source.proxy);
  if (const vtkBoundingBox bounds = worldBoundsOf(display); bounds.IsValid()) {
    bounds.GetBounds(facts.bounds.limits.data());
    project(bounds, view->GetActiveCamera(), viewport, facts);
    facts.normal = normalOf(source, bounds);
  }
  return facts;
}

CameraFacts factsOfCamera(vtkSMRenderViewProxy* view) {
  vtkCamera* camera = view->GetActiveCamera();
  CameraFacts facts;
  camera->GetPosition(facts.position.data());
  camera->GetFocalPoint(facts.focalPoint.data());
  camera->GetViewUp(facts.viewUp.data());
  facts.isParallel = camera->GetParallelProjection() != 0;
  if (numberIn(view, "LockBounds") != 0)
    camera->GetClippingRange(facts.lockedClippingRange.emplace().data());
  return facts;
}

} // namespace

ViewFacts factsOfRenderView(vtkSMProxy* view, const PixelBox& viewport, Coloring& coloring) {
  auto* renderView = vtkSMRenderViewProxy::SafeDownCast(view);
  ViewFacts facts{subjectFor(view), registered(ProxyKind::View).size() == 1, viewport};
  const double* sight = renderView->GetActiveCamera()->GetDirectionOfProjection();
  facts.isAlongAnAxis = std::any_of(sight, sight + 3, [](double part) { return std::abs(part) > 0.999; });
  facts.hasPlainBackground =
      !renderView->GetRenderer()->GetGradientBackground() && !renderView->GetRenderer()->GetTexturedBackground();
  renderView->GetRenderer()->GetBackground(facts.background.data());
  facts.camera = factsOfCamera(renderView);
  facts.hasOrientationAxes = numberIn(view, "OrientationAxesVisibility") != 0;
  coloring.noteRanges(view);
  for (vtkSMProxy* display : displaysIn(view))
    if (showsData(display)) {
      DisplayFacts& shown = facts.displays.emplace_back(factsOfDisplay(renderView, display, facts.viewport));
      coloring.addFacts(display, viewArgument(view), shown);
      addMarkFacts(display, shown);
    }
  return facts;
}

ViewFacts factsOfRenderView(vtkSMProxy* view, Frames& frames, Coloring& coloring) {
  Raster frame = frames.read(view);
  const PixelBox viewport{0, 0, frame.empty() ? std::max(1.0, numberIn(view, "ViewSize", 1, 0)) : frame.width,
                          frame.empty() ? std::max(1.0, numberIn(view, "ViewSize", 1, 1)) : frame.height};
  ViewFacts facts = factsOfRenderView(view, viewport, coloring);
  facts.frame = std::move(frame);
  addTextFacts(view, !facts.frame.empty(), facts);
  if (!facts.frame.empty() && numberIn(view, "EnableOSPRay") == 0)
    facts.renderWithout = [&frames, view](const Displays& displays) {
      std::vector<vtkSMProxy*> hidden;
      for (const DisplayFacts* shown : displays)
        hidden.push_back(proxyWithId(shown->id));
      return frames.renderWithout(view, hidden);
    };
  return facts;
}

bool showsData(vtkSMProxy* display) {
  return computedData(inputOf(display)) && !textIn(display, "Representation").empty();
}

} // namespace pvmcp
