#include "engine/findings/Stage.h"

#include "engine/render/Placement.h"

#include <vtk3DWidgetRepresentation.h>
#include <vtkCamera.h>
#include <vtkContext2DScalarBarActor.h>
#include <vtkMatrix4x4.h>
#include <vtkPVDataInformation.h>
#include <vtkRenderer.h>
#include <vtkSMNewWidgetRepresentationProxy.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkScalarBarRepresentation.h>
#include <vtkTextSourceRepresentation.h>

namespace pvmcp {
namespace {

using Homogeneous = std::array<double, 4>;

/// Sets where its bounds are on screen. Their edges are cut where they pass behind the camera.
void project(Shown& thing, vtkCamera* camera, const PixelBox& viewport) {
  std::array<Homogeneous, 8> corners{};
  for (int i = 0; i < 8; ++i) {
    Homogeneous world{0, 0, 0, 1};
    thing.bounds.GetCorner(i, world.data());
    camera->GetViewTransformMatrix()->MultiplyPoint(world.data(), corners[i].data());
    thing.nearest = i == 0 ? -corners[i][2] : std::min(thing.nearest, -corners[i][2]);
    thing.farthest = i == 0 ? -corners[i][2] : std::max(thing.farthest, -corners[i][2]);
  }
  vtkMatrix4x4* projection = camera->GetProjectionTransformMatrix(viewport.width() / viewport.height(), -1, 1);
  const auto add = [&](const Homogeneous& eye) {
    Homogeneous clip{};
    projection->MultiplyPoint(eye.data(), clip.data());
    const double x = (clip[0] / clip[3] + 1) / 2 * viewport.width();
    const double y = (clip[1] / clip[3] + 1) / 2 * viewport.height();
    thing.box = thing.box.joined({x, y, x, y});
  };
  const double limit = -1e-6 * std::abs(thing.farthest);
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
}

PixelBox boxOfLegend(vtkSMProxy* legend, const PixelBox& viewport) {
  auto* widget = vtkSMNewWidgetRepresentationProxy::SafeDownCast(legend);
  auto* border =
      widget ? vtkScalarBarRepresentation::SafeDownCast(localObject(widget->GetRepresentationProxy())) : nullptr;
  auto* bar = border ? vtkContext2DScalarBarActor::SafeDownCast(border->GetScalarBarActor()) : nullptr;
  if (!bar)
    return {};
  const vtkRectf box = bar->GetBoundingRect();
  const double left = border->GetPosition()[0] * viewport.width() + box.GetX();
  const double bottom = border->GetPosition()[1] * viewport.height() + box.GetY();
  return {left, bottom, left + box.GetWidth(), bottom + box.GetHeight()};
}

PixelBox boxOfText(vtkSMProxy* display, const PixelBox& viewport) {
  auto* text = vtkTextSourceRepresentation::SafeDownCast(localObject(display));
  auto* border = text && text->GetTextWidgetRepresentation()
                     ? vtkBorderRepresentation::SafeDownCast(text->GetTextWidgetRepresentation()->GetRepresentation())
                     : nullptr;
  vtkSMProxy* source = inputOf(display).proxy;
  const bool isBlank = source->GetProperty("Text") && trimmed(textIn(source, "Text")).empty();
  if (!border || isBlank || numberIn(display, "TextPropMode") != 0)
    return {};
  const double left = border->GetPosition()[0] * viewport.width();
  const double bottom = border->GetPosition()[1] * viewport.height();
  return {left, bottom, left + border->GetPosition2()[0] * viewport.width(),
          bottom + border->GetPosition2()[1] * viewport.height()};
}

} // namespace

Stage::Stage(vtkSMProxy* renderView, Raster lastFrame)
    : view(renderView), name(nameIn(ProxyKind::View, view)), frame(std::move(lastFrame)),
      camera(vtkSMRenderViewProxy::SafeDownCast(view)->GetActiveCamera()),
      viewport{0, 0, frame.empty() ? std::max(1.0, numberIn(view, "ViewSize", 1, 0)) : frame.width,
               frame.empty() ? std::max(1.0, numberIn(view, "ViewSize", 1, 1)) : frame.height} {
  vtkSMRenderViewProxy::SafeDownCast(view)->GetRenderer()->GetBackground(background.data());
  for (vtkSMProxy* display : displaysIn(view)) {
    Shown thing{display,
                inputOf(display),
                subjectOf(inputOf(display).proxy),
                computedData(inputOf(display)),
                textIn(display, "Representation"),
                worldBoundsOf(display)};
    if (thing.bounds.IsValid())
      project(thing, camera, viewport);
    if (thing.data && !thing.representation.empty())
      shown.push_back(thing);
    else
      lettering.push_back({display, thing.name, frame.empty() ? PixelBox() : boxOfText(display, viewport)});
  }
  for (vtkSMProxy* legend : proxiesIn(view, "Representations"))
    if (numberIn(legend, "Visibility") != 0 && !nameIn(ProxyKind::Legend, legend).empty() &&
        !proxiesIn(legend, "LookupTable").empty())
      lettering.push_back(
          {legend, "the " + subjectOf(legend), frame.empty() ? PixelBox() : boxOfLegend(legend, viewport), true});
}

double Stage::pixelLength(const Shown& thing) const {
  const double depth = (std::max(thing.nearest, 0.0) + thing.farthest) / 2;
  const double halfHeight = camera->GetParallelProjection()
                                ? camera->GetParallelScale()
                                : depth * std::tan(vtkMath::RadiansFromDegrees(camera->GetViewAngle() / 2));
  return 2 * halfHeight / viewport.height();
}

std::vector<PixelBox> Stage::overlays() const {
  std::vector<PixelBox> boxes;
  for (const Lettering& letters : lettering)
    boxes.push_back(letters.box.grown(2));
  if (numberIn(view, "OrientationAxesVisibility") != 0)
    boxes.push_back({0, 0, viewport.width() / 4, viewport.height() / 4});
  return boxes;
}

Finding findingAbout(vtkSMProxy* proxy, vtkSMProxy* view, const std::string& fault, std::string text) {
  if (startsWith(text, "the "))
    text[0] = 'T';
  return {fmt::format("{} {}", proxy->GetGlobalID(), fault), std::move(text), nameIn(ProxyKind::View, view)};
}

Color colorIn(vtkSMProxy* proxy, const char* property) {
  return {numberIn(proxy, property, 1, 0), numberIn(proxy, property, 1, 1), numberIn(proxy, property, 1, 2)};
}

JsonValue colorAgainst(const Color& background) {
  const int shade = contrastRatio({0, 0, 0}, background) > contrastRatio({1, 1, 1}, background) ? 0 : 1;
  return {shade, shade, shade};
}

std::string colorInWords(const Color& color) {
  return fmt::format("[{:.2g}, {:.2g}, {:.2g}]", color[0], color[1], color[2]);
}

} // namespace pvmcp
