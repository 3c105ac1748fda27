#include "engine/findings/Proportions.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMProxy.h>
#include <vtkSMSourceProxy.h>

namespace pvmcp {
namespace {

constexpr double kUsualGlyphShare = 0.08;
constexpr double kUsualTubeShare = 0.01;
constexpr vtkIdType kFewestForACrowd = 8;

/// What is drawn around each point or line of some data, in a size that one property sets.
struct Marks {
  const char* noun;
  vtkSMProxy* owner;
  const char* property;
  vtkPVDataInformation* data;
  double size;       ///< Of the largest, in the world.
  double usualShare; ///< Of the data's diagonal.
  double mostShare;
  double fewestPixels;
};

double diagonalOf(vtkPVDataInformation* data) {
  return data && vtkBoundingBox::IsValid(data->GetBounds()) ? vtkBoundingBox(data->GetBounds()).GetDiagonalLength() : 0;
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

std::optional<Marks> marksOf(const Shown& thing) {
  const auto glyphs = [](vtkSMProxy* owner, vtkPVDataInformation* data, double length) {
    return Marks{"glyphs",
                 owner,
                 "ScaleFactor",
                 data,
                 length * numberIn(owner, "ScaleFactor"),
                 kUsualGlyphShare,
                 data->GetNumberOfPoints() < kFewestForACrowd ? 20 : 0.5,
                 2};
  };
  if (thing.representation == "3D Glyphs" && numberIn(thing.display, "Scaling") != 0) {
    const std::string array =
        numberIn(thing.display, "ScaleMode") != 0 ? textIn(thing.display, "SelectScaleArray") : "";
    return glyphs(thing.display, thing.data,
                  lengthOfGlyph(thing.display, "GlyphType") * largestMagnitude(thing.data, array, 0));
  }
  vtkSMProxy* filter = thing.source.proxy;
  vtkPVDataInformation* input = computedData(inputOf(filter));
  if (input && filter->GetProperty("ScaleArray") && filter->GetProperty("GlyphTransform")) {
    const std::vector<vtkSMProxy*> transforms = proxiesIn(filter, "GlyphTransform");
    return glyphs(
        filter, input,
        lengthOfGlyph(filter, "Source") * (transforms.empty() ? 1 : numberIn(transforms[0], "Scale", 1)) *
            largestMagnitude(input, textIn(filter, "ScaleArray", 4), textIn(filter, "ScaleArray", 3) == "1" ? 1 : 0));
  }
  // One thick tube is a way to draw a pipe.
  if (input && orEmpty(filter->GetXMLName()) == "TubeFilter" && numberIn(filter, "VaryRadius") == 0)
    return Marks{"tubes",
                 filter,
                 "Radius",
                 input,
                 2 * numberIn(filter, "Radius"),
                 kUsualTubeShare,
                 input->GetNumberOfCells() < kFewestForACrowd ? 1 : 0.15,
                 0.3};
  return std::nullopt;
}

std::optional<Finding> judgeSeeds(const Stage& stage, vtkSMProxy* tracer) {
  constexpr double kLeastShare = 0.03;
  vtkPVDataInformation* input = computedData(inputOf(tracer));
  vtkPVDataInformation* output = computedData({tracer});
  const std::vector<vtkSMProxy*> seeds = proxiesIn(tracer, "Source");
  if (!tracer->GetProperty("IntegrationDirection") || seeds.empty() || !input || !output)
    return std::nullopt;
  const double count = numberIn(seeds[0], "NumberOfPoints");
  const double radius = numberIn(seeds[0], "Radius");
  if (radius <= diagonalOf(input) || static_cast<double>(output->GetNumberOfCells()) > 2 * kLeastShare * count)
    return std::nullopt;
  return findingAbout(tracer, stage.view, fmt::format("seeds {}", radius),
                      fmt::format("{}: nearly all of its {:g} seeds lie outside the data, and gave {} lines. Their "
                                  "Radius is {:g}, and the data's bounds are {}.{}",
                                  subjectOf(tracer), count, output->GetNumberOfCells(), radius,
                                  boundsInWords(vtkBoundingBox(input->GetBounds())),
                                  mend(codeToSet(seeds[0], "Radius", roughly(diagonalOf(input) / 5)))));
}

} // namespace

std::optional<Finding> judgeProportions(const Stage& stage, const Shown& thing) {
  const std::optional<Marks> marks = marksOf(thing);
  const double diagonal = marks ? diagonalOf(marks->data) : 0;
  if (diagonal <= 0) {
    for (Port port = thing.source; port.proxy; port = inputOf(port.proxy))
      if (std::optional<Finding> finding = judgeSeeds(stage, port.proxy))
        return finding;
    return std::nullopt;
  }
  const double setting = numberIn(marks->owner, marks->property);
  const double size = std::abs(marks->size);
  const double pixels = size / stage.pixelLength(thing);
  const bool swamps = size > marks->mostShare * diagonal;
  // If all of it is that small on screen, the camera is at fault.
  const bool vanishes =
      stage.isOnScreen(thing) && pixels < marks->fewestPixels && size < marks->usualShare * diagonal / 4;
  if (!swamps && !vanishes)
    return std::nullopt;
  const double better = marks->usualShare * diagonal * (size > 0 ? std::abs(setting) / size : 1);
  const std::string fault =
      swamps ? fmt::format("swamp the data: they are up to {:.3g} across, and it is {:.3g}", size, diagonal)
             : fmt::format("vanish: they are at most {:.3g} across, or {:.2g} pixels, and the data is {:.3g}", size,
                           pixels, diagonal);
  Finding finding =
      findingAbout(thing.display, stage.view, fmt::format("size {}", setting),
                   fmt::format("{}: its {} {}. {} is {:g}.{}", thing.name, marks->noun, fault, marks->property, setting,
                               mend(codeToSet(marks->owner, marks->property, roughly(better)))));
  finding.explainsBlankFrame = vanishes;
  return finding;
}

} // namespace pvmcp
