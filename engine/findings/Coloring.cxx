#include "engine/findings/Coloring.h"

#include "engine/inspect/Diagnosis.h"
#include "engine/inspect/Phrases.h"
#include "engine/render/Placement.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkPiecewiseFunction.h>
#include <vtkSMProperty.h>

namespace pvmcp {
namespace {

vtkMTimeType lastEditUpstream(vtkSMProxy* source) {
  vtkMTimeType last = 0;
  forEachProperty(source, [&](const std::string& key, vtkSMProperty* property) {
    last = std::max(last, property->GetMTime());
    for (vtkSMProxy* other : key == "DummyInput" ? std::vector<vtkSMProxy*>() : proxiesIn(source, key.c_str()))
      if (!nameIn(ProxyKind::Source, other).empty() || !other->GetProperty("Input"))
        last = std::max(last, lastEditUpstream(other));
  });
  return last;
}

/// Nothing unless a map colors the display by numbers that exist.
std::optional<std::pair<ColoredArray, Range>> coloredValuesOf(vtkSMProxy* display) {
  const std::vector<vtkSMProxy*> maps = proxiesIn(display, "LookupTable");
  ColoredArray colored{inputOf(display), textIn(display, "ColorArrayName", 4),
                       textIn(display, "ColorArrayName", 3) == "1" ? 1 : 0};
  vtkPVDataInformation* data = computedData(colored.source);
  vtkPVArrayInformation* array =
      data && !maps.empty() ? data->GetArrayInformation(colored.name.c_str(), colored.association) : nullptr;
  if (!array || numberIn(maps[0], "IndexedLookup") != 0 || numberIn(display, "MapScalars", 1) == 0)
    return std::nullopt;
  if (const int components = array->GetNumberOfComponents(); components > 1)
    colored.component = numberIn(maps[0], "VectorMode") == 0
                            ? -1
                            : std::min(static_cast<int>(numberIn(maps[0], "VectorComponent")), components - 1);
  const double* range = array->GetComponentFiniteRange(colored.component);
  return range[0] <= range[1] ? std::optional(std::pair(colored, Range{range[0], range[1]})) : std::nullopt;
}

std::optional<VolumeFacts> factsOfVolume(vtkSMProxy* display, const Range& values) {
  // In these modes, opacity does not come from the coloring values, or does not add up along a ray.
  for (const char* mode : {"UseSeparateOpacityArray", "UseTransfer2D", "BlendMode", "MultiComponentsMapping"})
    if (numberIn(display, mode) != 0)
      return std::nullopt;
  const std::vector<vtkSMProxy*> maps = proxiesIn(display, "ScalarOpacityFunction");
  VolumeFacts volume{{1, 0}, numberIn(display, "ScalarOpacityUnitDistance")};
  if (maps.empty() || volume.unitDistance <= 0 || values[0] == values[1])
    return std::nullopt;
  const std::vector<double> points = numbersIn(maps[0], "Points");
  vtkNew<vtkPiecewiseFunction> opacity;
  std::vector<double> places{values[0], values[1]};
  for (std::size_t i = 0; i + 3 < points.size(); i += 4) {
    opacity->AddPoint(points[i], points[i + 1], points[i + 2], points[i + 3]);
    places.push_back(std::clamp(points[i], values[0], values[1]));
  }
  for (const double place : places)
    volume.opacities = {std::min(volume.opacities[0], opacity->GetValue(place)),
                        std::max(volume.opacities[1], opacity->GetValue(place))};
  return volume;
}

/// Most filters also blank such points, and then they are neither drawn nor in the range.
bool drawsInvalidPoints(vtkPVDataInformation* data, const Range& values) {
  vtkPVArrayInformation* mask = data->GetArrayInformation("vtkValidPointMask", vtkDataObject::POINT);
  return mask && mask->GetComponentRange(0)[0] == 0 && mask->GetComponentRange(0)[1] > 0 && values[0] <= 0 &&
         values[1] >= 0 && !data->GetArrayInformation("vtkGhostType", vtkDataObject::CELL) &&
         data->GetNumberOfCells() > 1;
}

void addArrayChoices(vtkPVDataInformation* data, DisplayFacts& facts) {
  facts.arrayChoices = replaced(arrayChoicesIn(data), "Its input", "It");
  for (const int association : {vtkDataObject::CELL, vtkDataObject::POINT})
    if (vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
        arrays->GetNumberOfArrays() > 0)
      facts.codeToColorByAnArray = codeToColor(facts.display, orEmpty(arrays->GetArrayInformation(0)->GetName()),
                                               association == vtkDataObject::CELL);
}

} // namespace

ColorMapFacts factsOfMap(vtkSMProxy* map) {
  const std::vector<double> points = numbersIn(map, "RGBPoints");
  return {subjectFor(map),
          arrayOfMap(map),
          points.size() < 4 ? Range{0, 1} : Range{points[0], points[points.size() - 4]},
          numberIn(map, "UseLogScale") != 0,
          map->GetGlobalID(),
          numberIn(map, "UseAboveRangeColor") + numberIn(map, "UseBelowRangeColor") != 0};
}

Coloring::Remembered& Coloring::remembered(vtkSMProxy* display, const ColoredArray& array) {
  Remembered& known = remembered_.findOrAdd(display);
  if (std::string identity = fmt::format("{} {} {} {}", array.name, array.association, array.component,
                                         lastEditUpstream(array.source.proxy));
      identity != known.identity)
    known = {std::move(identity)};
  return known;
}

void Coloring::noteRanges(vtkSMProxy* view) {
  for (vtkSMProxy* display : displaysIn(view)) {
    const auto colored = changesWithTime(inputOf(display).proxy) ? coloredValuesOf(display) : std::nullopt;
    if (!colored)
      continue;
    // A frame that a wider map has covered, as in post.movie, says nothing against today's map.
    const Range& values = colored->second;
    const Range map = factsOfMap(proxiesIn(display, "LookupTable")[0]).range;
    if (values[0] < map[0] || values[1] > map[1] || values[1] - values[0] > 0.999 * (map[1] - map[0]))
      remembered(display, colored->first).valuesByTime[numberIn(view, "ViewTime")] = values;
  }
}

void Coloring::addFacts(vtkSMProxy* display, const std::string& viewArgument, DisplayFacts& facts) {
  vtkPVDataInformation* data = computedData(inputOf(display));
  facts.array = textIn(display, "ColorArrayName", 4);
  facts.isCellArray = textIn(display, "ColorArrayName", 3) == "1";
  for (vtkSMProxy* map : proxiesIn(display, "LookupTable")) {
    facts.map = factsOfMap(map);
    if (facts.map->subject.code.empty())
      facts.map->subject.code = facts.display.code + ".LookupTable";
  }
  facts.lacksColorMap = !facts.map && numberIn(display, "MapScalars") != 0 &&
                        data->GetArrayInformation(facts.array.c_str(), facts.isCellArray ? 1 : 0);
  if (facts.isVolume() && facts.array.empty())
    addArrayChoices(data, facts);
  const auto colored = coloredValuesOf(display);
  if (!colored)
    return;
  facts.values = colored->second;
  if (!facts.isCellArray && !startsWith(facts.array, "vtk") && drawsInvalidPoints(data, colored->second))
    facts.codeToDropInvalid = fmt::format(
        "valid = Threshold({}, Scalars=['POINTS', 'vtkValidPointMask'], LowerThreshold=1, UpperThreshold=1); {}; "
        "ColorBy(Show(valid{}), ('POINTS', {})); "
        "GetDisplayProperties(valid{}).RescaleTransferFunctionToDataRange(False, True)",
        codeFor(colored->first.source.proxy), facts.codeToHide, viewArgument, pythonString(facts.array), viewArgument);
  facts.changesWithTime = changesWithTime(colored->first.source.proxy);
  if (facts.changesWithTime)
    facts.valuesByTime = remembered(display, colored->first).valuesByTime;
  if (facts.isVolume())
    facts.volume = factsOfVolume(display, colored->second);
  facts.percentiles = [this, display, data, array = colored->first] {
    Remembered& known = remembered(display, array);
    if (std::exchange(known.percentilesTime, data->GetMTime()) != data->GetMTime())
      known.percentiles = percentiles_(array);
    return known.percentiles;
  };
}

} // namespace pvmcp
