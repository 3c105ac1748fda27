#include "engine/inspect/Measurer.h"

#include "engine/render/Placement.h"

#include <vtkMath.h>
#include <vtkPVDataInformation.h>
#include <vtkRenderer.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSourceProxy.h>
#include <vtkSelectionNode.h>
#include <vtkTransform.h>

#include <cmath>

namespace pvmcp {
namespace {

struct Picked {
  Port source;
  std::array<double, 6> ray; ///< The ends of the line of sight, in the source's own coordinates.
  double width;              ///< The width of three pixels at the far end of the ray.
};

/// What a render view shows at a pixel, counted from its lower left corner. Selections stay as they are.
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

/// VTK's association of what is selected.
int associationOf(vtkSMProxy* selection, vtkPVDataInformation* selected) {
  if (selected->GetNumberOfRows() > 0)
    return vtkDataObject::ROW;
  const std::vector<vtkSMProxy*> parts = proxiesIn(selection, "Input");
  vtkSMProxy* first = parts.empty() ? selection : parts[0];
  const bool arePoints = first->GetProperty("ElementType") ? numberIn(first, "ElementType") == vtkDataObject::POINT
                                                           : numberIn(first, "FieldType") == vtkSelectionNode::POINT;
  return arePoints && numberIn(first, "ContainingCells") == 0 ? vtkDataObject::POINT : vtkDataObject::CELL;
}

/// How Python is told of an output.
JsonValue addressOf(const Port& port) {
  return {port.proxy->GetGlobalID(), port.index};
}

JsonValue argumentsFor(const Port& source, JsonValue params) {
  params.erase("pixel");
  params["source"] = addressOf(source);
  if (params.contains("minus"))
    params["minus"] = addressOf({findSource(params["minus"])});
  return params;
}

} // namespace

JsonValue Measurer::statistics(const DataQuery& query) const {
  return python_("array_statistics", argumentsFor({findSource(query.source)}, query.params));
}

std::string Measurer::fingerprintOfPoints(const Port& port) const {
  return python_("fingerprint_of_points", {{"source", addressOf(port)}});
}

std::vector<double> Measurer::percentiles(const ColoredArray& array) const {
  return python_("percentiles", {{"source", addressOf(array.source)},
                                 {"array", array.name},
                                 {"association", array.association},
                                 {"component", array.component}});
}

void Measurer::notePicture(const Picture& picture) {
  if (picture.viewSize[0] > 0)
    pictureSizes_[picture.view] = {picture.width, picture.height};
}

std::array<int, 2> Measurer::pixelOfView(vtkSMProxy* view, const std::vector<double>& pixel) const {
  const double width = numberIn(view, "ViewSize", 1, 0);
  const double height = numberIn(view, "ViewSize", 1, 1);
  const std::array<int, 2>* known = findIn(pictureSizes_, nameIn(ProxyKind::View, view));
  const std::array<double, 2> size{known ? (*known)[0] : width, known ? (*known)[1] : height};
  if (pixel[0] < 0 || pixel[1] < 0 || pixel[0] >= size[0] || pixel[1] >= size[1])
    throw std::invalid_argument(fmt::format("that pixel is outside the picture, which has {} × {}", size[0], size[1]));
  const double scale = std::min(size[0] / width, size[1] / height); // The view is in the middle of its picture.
  return {static_cast<int>(std::floor(width / 2 + (pixel[0] + 0.5 - size[0] / 2) / scale)),
          static_cast<int>(std::floor(height / 2 - (pixel[1] + 0.5 - size[1] / 2) / scale))};
}

JsonValue Measurer::measure(const DataQuery& query) const {
  constexpr double kPickingTolerance = 1e-4; // The hit is on the drawn surface, whose points are single precision.
  JsonValue params = query.params;
  std::vector<double> point;
  Port source;
  if (!query.pixel.empty()) {
    vtkSMProxy* view = active("ActiveView").proxy;
    if (!view || !view->IsA("vtkSMRenderViewProxy"))
      throw std::invalid_argument("'pixel' needs the active view to be a render view");
    const auto [x, y] = pixelOfView(view, query.pixel);
    const bool isInView =
        x >= 0 && y >= 0 && x < numberIn(view, "ViewSize", 0, 0) && y < numberIn(view, "ViewSize", 0, 1);
    const std::optional<Picked> picked = isInView ? pickAt(view, x, y) : std::nullopt;
    if (!picked)
      return {{"value", nullptr}, {"source", nullptr}, {"note", "No surface is at that pixel."}};
    source = picked->source;
    point = python_("first_hit", {{"source", addressOf(source)}, {"ray", picked->ray}, {"width", picked->width}})
                .get<std::vector<double>>();
    if (point.empty())
      return {{"value", nullptr},
              {"source", nameIn(ProxyKind::Source, source.proxy)},
              {"note", "What is drawn at that pixel is no cell of its data."}};
    params.update({{"point", point}, {"tolerance", kPickingTolerance}});
  }
  if (!source.proxy || !query.source.empty())
    source = {findSource(query.source)};
  JsonValue result = python_("measure", argumentsFor(source, params));
  if (!query.pixel.empty())
    result["point"] = roundedAll(point.data(), 3);
  return result;
}

JsonValue Measurer::selections() const {
  JsonValue all = JsonValue::array();
  for (const Named& entry : registered(ProxyKind::Source)) {
    auto* source = vtkSMSourceProxy::SafeDownCast(entry.proxy);
    for (unsigned port = 0; source && computedData({source, port}); ++port) {
      vtkSMSourceProxy* extract = source->GetSelectionInput(port) ? source->GetSelectionOutput(port) : nullptr;
      if (!extract)
        continue;
      extract->UpdatePipeline(numberIn(registered(ProxyKind::TimeKeeper).at(0).proxy, "Time"));
      vtkPVDataInformation* selected = extract->GetDataInformation();
      const int association = associationOf(source->GetSelectionInput(port), selected);
      JsonValue description{{"source", entry.name},
                            {"count", selected->GetNumberOfElements(association)},
                            {"kind", association == vtkDataObject::ROW     ? "rows"
                                     : association == vtkDataObject::POINT ? "points"
                                                                           : "cells"}};
      if (selected->GetNumberOfPoints() > 0)
        description["bounds"] = roundedPairs(selected->GetBounds(), 3);
      try {
        description["first_values"] =
            python_("first_values", {{"source", addressOf({extract})}, {"association", association}});
      } catch (const std::runtime_error& error) {
        description["first_values"] = fmt::format("not known: {}", error.what());
      }
      all.push_back(std::move(description));
    }
  }
  return all;
}

} // namespace pvmcp
