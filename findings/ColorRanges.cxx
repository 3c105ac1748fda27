#include "findings/Rules.h"

#include <cctype>
#include <cmath>

namespace pvmcp {
namespace {

constexpr double kOneColor = 0.05; // Values that get less than this share of a map look like one color.

/// A display that a map colors by numbers.
struct MapUse {
  const ViewFacts& view;
  const DisplayFacts& shown;
  const ColorMapFacts& map;
  Range values;
};

/// The share of a map's colors that the values of a range get.
double shareOfMap(const ColorMapFacts& map, const Range& values) {
  const Range& ends = map.range;
  const auto place = [&](double value) {
    const double clamped = std::clamp(value, ends[0], std::max(ends[0], ends[1]));
    return map.isLogarithmic && ends[0] > 0 ? std::log(clamped) : clamped;
  };
  return ends[1] > ends[0] ? (place(values[1]) - place(values[0])) / (place(ends[1]) - place(ends[0])) : 0;
}

bool varies(const Range& values) {
  return values[1] - values[0] > 1e-5 * std::max(std::abs(values[0]), std::abs(values[1]));
}

Range joined(const Range& a, const Range& b) {
  return {std::min(a[0], b[0]), std::max(a[1], b[1])};
}

/// ParaView leaves other characters out when it names a map after its array.
std::string lettersAndDigitsOf(std::string name) {
  eraseIf(name, [](unsigned char c) { return c > 127 || !std::isalnum(c); });
  return name;
}

/// Unlike ColorBy, setting ColorArrayName leaves a display with the map that it had, or with none.
Finding wrongMap(const ViewFacts& view, const DisplayFacts& shown, const std::string& fault) {
  return view.finding("wrong_map", shown.display.name,
                      fmt::format("{} is colored by {} {}.", shown.name, shown.array, fault),
                      codeToColor(shown.display, shown.array, shown.isCellArray), shown.array);
}

/// Values of both signs, as of a difference, are read by their side of zero, so zero belongs in the middle.
Range centeredIfSigned(const Range& range, const Range& present) {
  const double reach = std::max(-range[0], range[1]);
  const bool hasBothSigns = std::min(-range[0], range[1]) > kOneColor * reach;
  return hasBothSigns || (present[0] == -present[1] && range[0] < 0 && range[1] > 0) ? Range{-reach, reach} : range;
}

Finding wrongRange(const MapUse& use, const std::string& fault, const Range& better) {
  const Subject& map = use.map.subject;
  const std::string range = rangeInWords(use.map.range);
  if (lettersAndDigitsOf(use.map.array) != lettersAndDigitsOf(use.shown.array))
    return wrongMap(use.view, use.shown, fmt::format("through the {}, which runs from {}, {}", map.name, range, fault));
  const JsonValue ends = roundedPairs(centeredIfSigned(better, use.map.range).data(), 1);
  return use.view.finding("color_range", map.name, fmt::format("The {} runs from {}, {}.", map.name, range, fault),
                          fmt::format("{}.RescaleTransferFunction({}, {})", map.code, dump(ends[0]), dump(ends[1])),
                          range);
}

/// Finds a map that outliers have stretched, or that is so narrow that nearly all values lie beyond it.
std::optional<Finding> judgeDistribution(const MapUse& use) {
  // Percentiles take a pass over the data, so they are only asked for if the frame or the ranges look wrong.
  const Range& ends = use.map.range;
  const bool isNarrow = ends[1] - ends[0] < 0.02 * (use.values[1] - use.values[0]);
  const bool hasOneHue =
      !use.view.frame.empty() && commonestHueShare(use.view.frame, use.shown.box, use.view.background) > 0.97;
  if (!varies(use.values) || use.shown.isVolume() || (!isNarrow && !hasOneHue))
    return std::nullopt;
  const std::vector<double> percentiles = use.shown.percentiles();
  if (percentiles.size() != 101)
    return std::nullopt;
  const Range bulk{percentiles[1], percentiles[99]};
  const Range better{percentiles[5], percentiles[95]};
  const auto percentInside = std::count_if(percentiles.begin(), percentiles.end(),
                                           [&](double value) { return value >= ends[0] && value <= ends[1]; });
  const bool isOneColor = hasOneHue && shareOfMap(use.map, bulk) < 2 * kOneColor;
  if (!varies(better) || (!isOneColor && percentInside > 2))
    return std::nullopt;
  return wrongRange(use,
                    fmt::format("but 98% of the values in {} lie from {}, so nearly all of it {}", use.shown.name,
                                rangeInWords(bulk),
                                isOneColor ? "is one color" : "is saturated, in the colors of the map's two ends"),
                    better);
}

/// Finds a map that ParaView fitted to one time, while most of another time's values lie beyond it.
/// A range that equals no time's range was chosen by someone, and is left alone.
std::optional<Finding> judgeOverTime(const MapUse& use) {
  const Range& ends = use.map.range;
  Range all = ends;
  std::optional<double> fittedTime;
  std::optional<double> worstTime;
  double worstShareBeyond = 0.5;
  for (const auto& [time, range] : use.shown.valuesByTime) {
    all = joined(all, range);
    if (std::abs(range[0] - ends[0]) + std::abs(range[1] - ends[1]) <=
        1e-3 * std::max(ends[1] - ends[0], std::abs(ends[1])))
      fittedTime = time;
    const double inside = std::max(0.0, std::min(range[1], ends[1]) - std::max(range[0], ends[0]));
    if (const double beyond = varies(range) ? 1 - inside / (range[1] - range[0]) : 0; beyond > worstShareBeyond) {
      worstTime = time;
      worstShareBeyond = beyond;
    }
  }
  if (!fittedTime || !worstTime)
    return std::nullopt;
  return wrongRange(use,
                    fmt::format("which fits the time {:g}. At the time {:g}, {} ranges from {}, and is saturated",
                                *fittedTime, *worstTime, use.shown.name,
                                rangeInWords(use.shown.valuesByTime.at(*worstTime))),
                    all);
}

std::optional<Finding> judgeMap(const std::vector<MapUse>& uses) {
  const MapUse& first = uses.front();
  Range values = first.values;
  Strings names;
  bool changesWithTime = false;
  for (const MapUse& use : uses) {
    if (std::optional<Finding> finding = judgeOverTime(use))
      return finding;
    values = joined(values, use.values);
    names.push_back(use.shown.name);
    changesWithTime = changesWithTime || use.shown.changesWithTime;
  }
  if (!varies(values))
    return std::nullopt;
  if (shareOfMap(first.map, values) < kOneColor) {
    const bool isSaturated = values[0] < first.map.range[0] || values[1] > first.map.range[1];
    if (changesWithTime && !isSaturated) // The map may have been made wide for the values of other times.
      return std::nullopt;
    return wrongRange(first,
                      fmt::format("but in {} it ranges from {}, so all of that is {}one color", listed(names, 4),
                                  rangeInWords(values), isSaturated ? "saturated, in " : ""),
                      values);
  }
  // A shared map is right if it suits any one of its displays.
  const bool suitsNone = allOf(uses, [](const MapUse& use) { return judgeDistribution(use).has_value(); });
  return suitsNone ? judgeDistribution(first) : std::nullopt;
}

std::optional<Finding> judgeForPrint(const MapUse& use) {
  constexpr int kMostPercentClipped = 33;
  const std::vector<double> percentiles = varies(use.values) ? use.shown.percentiles() : std::vector<double>();
  if (percentiles.size() != 101)
    return std::nullopt;
  const Range& ends = use.map.range;
  const Range bulk{percentiles[1], percentiles[99]};
  const double slack = 1e-3 * (ends[1] - ends[0]);
  const auto clipped = std::count_if(percentiles.begin(), percentiles.end(),
                                     [&](double value) { return value < ends[0] - slack || value > ends[1] + slack; });
  if (clipped > kMostPercentClipped && varies(bulk) && !use.map.hasOutOfRangeColors) {
    Finding finding = wrongRange(use,
                                 fmt::format("which cuts off about {}% of the values in {}",
                                             std::min<int>(static_cast<int>(clipped), 100), use.shown.name),
                                 bulk);
    finding.code = finding.code == "color_range" ? "range_clips" : finding.code;
    return finding;
  }
  // Without outliers, the values would get as little of the map only if someone had chosen a wide range.
  if (varies(bulk) && shareOfMap(use.map, bulk) < 3 * kOneColor && shareOfMap(use.map, use.values) > 0.5)
    return wrongRange(use,
                      fmt::format("but 98% of the values in {} lie from {}, so a few outliers wash out the rest",
                                  use.shown.name, rangeInWords(bulk)),
                      bulk);
  return std::nullopt;
}

} // namespace

Findings judgeSavedColorMaps(const ViewFacts& view) {
  std::map<unsigned, std::optional<Finding>> byMap;
  for (const DisplayFacts& shown : view.displays) {
    if (!shown.map || !shown.values || shown.isVolume() || shown.representation == "Outline" ||
        !shown.codeToDropInvalid.empty())
      continue;
    // A shared map is right if it suits any one of its displays.
    if (const auto known = byMap.find(shown.map->id); known == byMap.end() || known->second)
      byMap[shown.map->id] = judgeForPrint({view, shown, *shown.map, *shown.values});
  }
  Findings findings;
  for (const auto& [id, finding] : byMap)
    if (finding)
      findings.push_back(*finding);
  return findings;
}

Findings judgeColorMaps(const std::vector<DisplayInView>& visible) {
  Findings findings;
  std::map<unsigned, std::vector<MapUse>> usesByMap;
  for (const auto& [view, shown] : visible) {
    if (shown->representation == "Outline")
      continue;
    if (!shown->codeToDropInvalid.empty())
      findings.push_back(
          view->finding("invalid_points", shown->display.name,
                        fmt::format("{} has invalid points, which lay outside the data that was sampled. They "
                                    "are drawn as {} = 0, and count in the color range.",
                                    shown->name, shown->array),
                        shown->codeToDropInvalid));
    else if (shown->map && shown->values)
      usesByMap[shown->map->id].push_back({*view, *shown, *shown->map, *shown->values});
    else if (shown->lacksColorMap)
      findings.push_back(wrongMap(*view, *shown, "without a color map, so its colors say little about its values"));
  }
  for (const auto& [id, uses] : usesByMap)
    if (std::optional<Finding> finding = judgeMap(uses))
      findings.push_back(std::move(*finding));
  return findings;
}

} // namespace pvmcp
