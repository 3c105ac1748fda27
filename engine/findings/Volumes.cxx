#include "engine/findings/Volumes.h"

#include "engine/findings/ColorRanges.h"
#include "engine/inspect/Emptiness.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkPiecewiseFunction.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

/// The least and the most opacity that values of a range get.
Range opacitiesOver(const std::vector<double>& points, const Range& values) {
  vtkNew<vtkPiecewiseFunction> opacity;
  std::vector<double> places{values[0], values[1]};
  for (std::size_t i = 0; i + 3 < points.size(); i += 4) {
    opacity->AddPoint(points[i], points[i + 1], points[i + 2], points[i + 3]);
    places.push_back(std::clamp(points[i], values[0], values[1]));
  }
  Range opacities{1, 0};
  for (const double place : places)
    opacities = {std::min(opacities[0], opacity->GetValue(place)), std::max(opacities[1], opacity->GetValue(place))};
  return opacities;
}

Finding withoutAnArray(const Stage& stage, const Shown& thing) {
  std::string remedy = codeToSet(thing.display, "Representation", "Surface");
  for (const int association : {1, 0})
    if (vtkPVDataSetAttributesInformation* arrays = thing.data->GetAttributeInformation(association);
        arrays->GetNumberOfArrays() > 0)
      remedy = codeToColor(thing.display, orEmpty(arrays->GetArrayInformation(0)->GetName()), association == 1);
  Finding finding = findingAbout(thing.display, stage.view, "volume of nothing",
                                 thing.name + " cannot be seen: a volume must be colored by an array." +
                                     replaced(arrayChoicesIn(thing.data), "Its input", "It") + mend(remedy));
  finding.explainsBlankFrame = true;
  return finding;
}

} // namespace

std::optional<Finding> judgeVolume(const Stage& stage, const Shown& thing) {
  if (thing.array().empty())
    return withoutAnArray(stage, thing);
  const std::optional<Range> values = coloredRangeOf(thing.display);
  const std::vector<vtkSMProxy*> maps = proxiesIn(thing.display, "ScalarOpacityFunction");
  const double unit = numberIn(thing.display, "ScalarOpacityUnitDistance");
  // In other modes, opacity does not come from these values, or does not add up along a ray.
  for (const char* mode : {"UseSeparateOpacityArray", "UseTransfer2D", "BlendMode", "MultiComponentsMapping"})
    if (numberIn(thing.display, mode) != 0)
      return std::nullopt;
  if (!values || maps.empty() || unit <= 0 || (*values)[0] == (*values)[1])
    return std::nullopt;

  const std::vector<double> points = numbersIn(maps[0], "Points");
  const Range opacities = opacitiesOver(points, *values);
  const double diagonal = thing.bounds.GetDiagonalLength();
  const auto across = [&](double opacity, double length) {
    return 1 - std::pow(1 - std::min(opacity, 1.0), length / unit);
  };
  const bool isClear = across(opacities[1], diagonal) < 0.02;
  if (!isClear && across(opacities[0], diagonal / 10) < 0.95)
    return std::nullopt;

  const bool isUnitAtFault = isClear ? opacities[1] > 0.1 : opacities[0] < 0.1;
  const auto [low, high] = *values;
  const std::string code = isUnitAtFault ? codeToSet(thing.display, "ScalarOpacityUnitDistance", roughly(diagonal / 30))
                                         : codeFor(thing.display) + ".ScalarOpacityFunction.Points = " +
                                               dump({rounded(low), 0, 0.5, 0, rounded(high), 1, 0.5, 0});
  Finding finding = findingAbout(
      thing.display, stage.view, fmt::format("volume {} {} {}", opacities[0], opacities[1], unit),
      fmt::format("{}: its volume is {}. {} ranges from {}, where the opacity map gives {} for each {:.3g} of depth.{}",
                  thing.name, isClear ? "clear throughout" : "opaque throughout, so only its outside shows",
                  thing.array(), rangeInWords(low, high), rangeInWords(opacities[0], opacities[1]), unit, mend(code)));
  finding.explainsBlankFrame = isClear;
  return finding;
}

} // namespace pvmcp
