#include "engine/findings/ColorRanges.h"

#include "engine/inspect/Emptiness.h"
#include "engine/render/Placement.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMProperty.h>
#include <vtkSMProxy.h>

#include <cctype>

namespace pvmcp {
namespace {

constexpr double kOneColor = 0.05; // Of a map's length.

Range rangeOfMap(vtkSMProxy* map) {
  const std::vector<double> points = numbersIn(map, "RGBPoints");
  return points.size() < 4 ? Range{0, 1} : Range{points[0], points[points.size() - 4]};
}

/// The share of a map's colors that the values of a range get.
double shareOfMap(vtkSMProxy* map, const Range& values) {
  const Range ends = rangeOfMap(map);
  const bool isLogarithmic = numberIn(map, "UseLogScale") != 0 && ends[0] > 0;
  const auto place = [&](double value) {
    const double held = std::clamp(value, ends[0], std::max(ends[0], ends[1]));
    return isLogarithmic ? std::log(held) : held;
  };
  return ends[1] > ends[0] ? (place(values[1]) - place(values[0])) / (place(ends[1]) - place(ends[0])) : 0;
}

bool varies(const Range& values) {
  return values[1] - values[0] > 1e-5 * std::max(std::abs(values[0]), std::abs(values[1]));
}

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

/// ParaView leaves other signs out when it names a map after its array.
std::string lettersAndDigitsOf(std::string name) {
  name.erase(std::remove_if(name.begin(), name.end(), [](unsigned char c) { return c > 127 || !std::isalnum(c); }),
             name.end());
  return name;
}

/// Setting ColorArrayName leaves a display with the map that it had, or with none.
Finding aboutColoring(const ColorRangeJudge::Use& use, const std::string& fault) {
  const Shown& thing = *use.thing;
  return findingAbout(
      thing.display, use.stage->view, "map of " + thing.array(),
      fmt::format("{} is colored by {} {}.{}", thing.name, thing.array(), fault,
                  mend(codeToColor(thing.display, thing.array(), textIn(thing.display, "ColorArrayName", 3) == "1"))));
}

Finding aboutMap(vtkSMProxy* map, const ColorRangeJudge::Use& use, const std::string& fault, const Range& better) {
  const Range ends = rangeOfMap(map);
  if (lettersAndDigitsOf(arrayOfMap(map)) != lettersAndDigitsOf(use.thing->array()))
    return aboutColoring(use, fmt::format("through the {}, which runs from {}, {}", subjectOf(map),
                                          rangeInWords(ends[0], ends[1]), fault));
  const std::string code = codeFor(map).empty() ? codeFor(use.thing->display) + ".LookupTable" : codeFor(map);
  return findingAbout(map, use.stage->view, fmt::format("range {} {}", ends[0], ends[1]),
                      fmt::format("The {} runs from {}, {}.{}", subjectOf(map), rangeInWords(ends[0], ends[1]), fault,
                                  mend(fmt::format("{}.RescaleTransferFunction({}, {})", code,
                                                   dump(rounded(better[0], better[1] - better[0])),
                                                   dump(rounded(better[1], better[1] - better[0]))))));
}

} // namespace

std::optional<ColoredArray> coloredArrayOf(vtkSMProxy* display) {
  const std::vector<vtkSMProxy*> maps = proxiesIn(display, "LookupTable");
  ColoredArray colored{inputOf(display), textIn(display, "ColorArrayName", 4),
                       textIn(display, "ColorArrayName", 3) == "1" ? 1 : 0};
  vtkPVDataInformation* data = computedData(colored.source);
  vtkPVArrayInformation* array =
      data && !maps.empty() ? data->GetArrayInformation(colored.name.c_str(), colored.association) : nullptr;
  if (!array || numberIn(maps[0], "IndexedLookup") != 0 || numberIn(display, "MapScalars", 1) == 0)
    return std::nullopt;
  if (array->GetNumberOfComponents() > 1)
    colored.component =
        numberIn(maps[0], "VectorMode") == 0
            ? -1
            : std::min(static_cast<int>(numberIn(maps[0], "VectorComponent")), array->GetNumberOfComponents() - 1);
  return colored;
}

std::optional<Range> coloredRangeOf(vtkSMProxy* display) {
  const std::optional<ColoredArray> colored = coloredArrayOf(display);
  const double* range = colored ? computedData(colored->source)
                                      ->GetArrayInformation(colored->name.c_str(), colored->association)
                                      ->GetComponentFiniteRange(colored->component)
                                : nullptr;
  return range && range[0] <= range[1] ? std::optional(Range{range[0], range[1]}) : std::nullopt;
}

ColorRangeJudge::Known& ColorRangeJudge::knownOf(vtkSMProxy* display) {
  Known& known = known_.find(display) ? *known_.find(display) : known_.add(display);
  const ColoredArray array = coloredArrayOf(display).value_or(ColoredArray());
  if (std::string identity = fmt::format("{} {} {} {}", array.name, array.association, array.component,
                                         lastEditUpstream(inputOf(display).proxy));
      identity != known.identity)
    known = {std::move(identity)};
  return known;
}

void ColorRangeJudge::noteRanges(vtkSMProxy* view) {
  for (vtkSMProxy* display : displaysIn(view))
    if (const std::optional<Range> range =
            changesWithTime(inputOf(display).proxy) ? coloredRangeOf(display) : std::nullopt)
      knownOf(display).byTime[numberIn(view, "ViewTime")] = *range;
}

void ColorRangeJudge::judge(const std::vector<Use>& seen, Findings& findings) {
  std::map<vtkTypeUInt32, std::vector<Use>> byMap;
  for (const Use& use : seen) {
    const Shown& thing = *use.thing;
    const std::vector<vtkSMProxy*> maps = proxiesIn(thing.display, "LookupTable");
    if (thing.representation == "Outline")
      continue;
    if (coloredRangeOf(thing.display))
      byMap[maps[0]->GetGlobalID()].push_back(use);
    else if (maps.empty() && numberIn(thing.display, "MapScalars") != 0 &&
             thing.data->GetArrayInformation(thing.array().c_str(),
                                             textIn(thing.display, "ColorArrayName", 3) == "1" ? 1 : 0))
      findings.push_back(aboutColoring(use, "without a color map, so its colors say little about its values"));
  }
  for (const auto& [id, uses] : byMap)
    if (std::optional<Finding> finding = judgeMap(proxiesIn(uses[0].thing->display, "LookupTable")[0], uses))
      findings.push_back(std::move(*finding));
}

std::optional<Finding> ColorRangeJudge::judgeMap(vtkSMProxy* map, const std::vector<Use>& uses) {
  Range values = *coloredRangeOf(uses[0].thing->display);
  Strings names;
  bool isOneOfManyTimes = false;
  for (const Use& use : uses) {
    const Range own = *coloredRangeOf(use.thing->display);
    values = {std::min(values[0], own[0]), std::max(values[1], own[1])};
    names.push_back(use.thing->name);
    isOneOfManyTimes = isOneOfManyTimes || changesWithTime(use.thing->source.proxy);
    if (std::optional<Finding> finding = judgeOverTime(map, use))
      return finding;
  }
  // A map that holds the values of one time may have been made wide for those of the others.
  const Range ends = rangeOfMap(map);
  if (!varies(values) ||
      (isOneOfManyTimes && values[0] >= ends[0] && values[1] <= ends[1] && shareOfMap(map, values) < kOneColor))
    return std::nullopt;
  if (shareOfMap(map, values) < kOneColor)
    return aboutMap(map, uses[0],
                    fmt::format("but in {} it ranges from {}, so all of that is {}one color", listed(names, 4),
                                rangeInWords(values[0], values[1]),
                                values[0] < ends[0] || values[1] > ends[1] ? "saturated, in " : ""),
                    values);
  std::optional<Finding> first;
  for (const Use& use : uses) {
    const std::optional<Finding> finding = judgeDistribution(map, use, *coloredRangeOf(use.thing->display));
    if (!finding)
      return std::nullopt; // The map suits this one.
    first = first ? first : finding;
  }
  return first;
}

std::optional<Finding> ColorRangeJudge::judgeDistribution(vtkSMProxy* map, const Use& use, const Range& values) {
  // Percentiles take a pass over the data, so the frame or the ranges must raise a doubt first.
  const Range ends = rangeOfMap(map);
  const bool isSliver = ends[1] - ends[0] < 0.02 * (values[1] - values[0]);
  const bool looksPlain =
      !use.stage->frame.empty() && commonestHueShare(use.stage->frame, use.thing->box, use.stage->background) > 0.97;
  if (!varies(values) || use.thing->isVolume() || (!isSliver && !looksPlain))
    return std::nullopt;
  Known& known = knownOf(use.thing->display);
  if (std::exchange(known.percentilesOf, use.thing->data->GetMTime()) != use.thing->data->GetMTime())
    known.percentiles = percentiles_(*coloredArrayOf(use.thing->display));
  const std::vector<double>& percentiles = known.percentiles;
  if (percentiles.size() != 101)
    return std::nullopt;
  const Range bulk{percentiles[1], percentiles[99]};
  const Range better{percentiles[5], percentiles[95]};
  const auto inside = std::count_if(percentiles.begin(), percentiles.end(),
                                    [&](double value) { return value >= ends[0] && value <= ends[1]; });
  const bool isOneColor = looksPlain && shareOfMap(map, bulk) < 2 * kOneColor;
  if (!varies(better) || (!isOneColor && inside > 2))
    return std::nullopt;
  return aboutMap(map, use,
                  fmt::format("but 98% of the values in {} lie from {}, so nearly all of it {}", use.thing->name,
                              rangeInWords(bulk[0], bulk[1]),
                              isOneColor ? "is one color" : "is saturated, in the colors of the map's two ends"),
                  better);
}

std::optional<Finding> ColorRangeJudge::judgeOverTime(vtkSMProxy* map, const Use& use) {
  if (!changesWithTime(use.thing->source.proxy))
    return std::nullopt;
  // A map that is one time's range was fitted to it by ParaView. Any other was chosen.
  const Range ends = rangeOfMap(map);
  const double length = ends[1] - ends[0];
  const std::map<double, Range>& byTime = knownOf(use.thing->display).byTime;
  Range all = ends;
  std::optional<double> fitted;
  std::pair<double, double> worst{0, 0.5}; // A time, and the share of its range that is beyond the map.
  for (const auto& [time, range] : byTime) {
    all = {std::min(all[0], range[0]), std::max(all[1], range[1])};
    if (std::abs(range[0] - ends[0]) + std::abs(range[1] - ends[1]) <= 1e-3 * std::max(length, std::abs(ends[1])))
      fitted = time;
    const double held = std::max(0.0, std::min(range[1], ends[1]) - std::max(range[0], ends[0]));
    if (varies(range) && 1 - held / (range[1] - range[0]) > worst.second)
      worst = {time, 1 - held / (range[1] - range[0])};
  }
  if (!fitted || worst.second <= 0.5)
    return std::nullopt;
  const Range& range = byTime.at(worst.first);
  return aboutMap(map, use,
                  fmt::format("which fits the time {:g}. At the time {:g}, {} ranges from {}, and is saturated",
                              *fitted, worst.first, use.thing->name, rangeInWords(range[0], range[1])),
                  all);
}

} // namespace pvmcp
