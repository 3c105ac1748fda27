#include "engine/findings/Gathering.h"

#include "engine/inspect/Phrases.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMSourceProxy.h>

namespace pvmcp {
namespace {

Bounds boundsOf(vtkPVDataInformation* data) {
  Bounds bounds;
  data->GetBounds(bounds.limits.data());
  return bounds;
}

double largestMagnitude(vtkPVDataInformation* data, const std::string& name, int association) {
  vtkPVArrayInformation* array = data->GetArrayInformation(name.c_str(), association);
  if (!array)
    return 1;
  const double* range = array->GetComponentFiniteRange(array->GetNumberOfComponents() > 1 ? -1 : 0);
  return std::max(std::abs(range[0]), std::abs(range[1]));
}

double lengthOfGlyph(vtkSMProxy* owner, const char* property) {
  const std::vector<vtkSMProxy*> shapes = proxiesIn(owner, property);
  auto* shape = shapes.empty() ? nullptr : vtkSMSourceProxy::SafeDownCast(shapes[0]);
  const double* bounds = shape ? shape->GetDataInformation()->GetBounds() : nullptr;
  return bounds && vtkBoundingBox::IsValid(bounds) ? vtkBoundingBox(bounds).GetMaxLength() : 1;
}

MarkFacts factsOfGlyphs(vtkSMProxy* owner, vtkPVDataInformation* data, double unscaledLength) {
  const double scale = numberIn(owner, "ScaleFactor");
  return {false,
          subjectFor(owner),
          "ScaleFactor",
          scale,
          scale * unscaledLength,
          boundsOf(data).diagonal(),
          data->GetNumberOfPoints()};
}

std::optional<MarkFacts> marksOf(vtkSMProxy* display) {
  if (textIn(display, "Representation") == "3D Glyphs" && numberIn(display, "Scaling") != 0) {
    vtkPVDataInformation* data = computedData(inputOf(display));
    const std::string array = numberIn(display, "ScaleMode") != 0 ? textIn(display, "SelectScaleArray") : "";
    return factsOfGlyphs(display, data, lengthOfGlyph(display, "GlyphType") * largestMagnitude(data, array, 0));
  }
  vtkSMProxy* filter = inputOf(display).proxy;
  vtkPVDataInformation* input = computedData(inputOf(filter));
  if (input && filter->GetProperty("ScaleArray") && filter->GetProperty("GlyphTransform")) {
    const std::vector<vtkSMProxy*> transforms = proxiesIn(filter, "GlyphTransform");
    return factsOfGlyphs(
        filter, input,
        lengthOfGlyph(filter, "Source") * (transforms.empty() ? 1 : numberIn(transforms[0], "Scale", 1)) *
            largestMagnitude(input, textIn(filter, "ScaleArray", 4), textIn(filter, "ScaleArray", 3) == "1" ? 1 : 0));
  }
  if (input && orEmpty(filter->GetXMLName()) == "TubeFilter" && numberIn(filter, "VaryRadius") == 0) {
    const double radius = numberIn(filter, "Radius");
    return MarkFacts{
        true, subjectFor(filter), "Radius", radius, 2 * radius, boundsOf(input).diagonal(), input->GetNumberOfCells()};
  }
  return std::nullopt;
}

} // namespace

void addMarkFacts(vtkSMProxy* display, DisplayFacts& facts) {
  facts.marks = marksOf(display);
  for (vtkSMProxy* filter = inputOf(display).proxy; filter; filter = inputOf(filter).proxy) {
    const std::vector<vtkSMProxy*> seeds = proxiesIn(filter, "Source");
    if (filter->GetProperty("IntegrationDirection") && !seeds.empty() && computedData(inputOf(filter)) &&
        computedData({filter}))
      facts.seeds.push_back({subjectOf(filter), subjectFor(seeds[0]), numberIn(seeds[0], "NumberOfPoints"),
                             numberIn(seeds[0], "Radius"), computedData({filter})->GetNumberOfCells(),
                             boundsOf(computedData(inputOf(filter)))});
  }
}

} // namespace pvmcp
