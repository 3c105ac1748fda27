#include "scene/MergeParts.h"

#include <cmath>

namespace pvmcp {
namespace {

constexpr std::size_t kStride = 4; // A value, and three numbers for it.

constexpr double kShapeTolerance = 1e-6;

using Numbers = std::vector<double>;

struct MapParts {
  Numbers shape; ///< The points, with their places from 0 to 1.
  Numbers range;
  bool isLogarithmic = false;
};

std::optional<MapParts> partsOf(const ProxyRecord& map, const std::string& property) {
  MapParts parts;
  for (const Element& element : map.values(property)) {
    if (!std::holds_alternative<double>(element.value))
      return std::nullopt;
    parts.shape.push_back(std::get<double>(element.value));
  }
  if (parts.shape.size() < 2 * kStride || parts.shape[0] >= parts.shape[parts.shape.size() - kStride])
    return std::nullopt;
  parts.range = {parts.shape[0], parts.shape[parts.shape.size() - kStride]};
  parts.isLogarithmic = map.isOn("UseLogScale") && parts.range[0] > 0;
  const auto along = [&](double value) { return parts.isLogarithmic ? std::log(value) : value; };
  for (std::size_t i = 0; i < parts.shape.size(); i += kStride)
    parts.shape[i] = (along(parts.shape[i]) - along(parts.range[0])) / (along(parts.range[1]) - along(parts.range[0]));
  return parts;
}

Values pointsOf(const MapParts& parts) {
  const double low = parts.range[0];
  const double high = parts.range[1];
  Values points;
  for (const double number : parts.shape)
    points.push_back({points.size() % kStride != 0     ? number
                      : number == 1                    ? high
                      : parts.isLogarithmic && low > 0 ? low * std::pow(high / low, number)
                                                       : low + number * (high - low)});
  return points;
}

bool areAlike(const Numbers& a, const Numbers& b, double tolerance) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [tolerance](double x, double y) { return std::abs(x - y) <= tolerance; });
}

double rangeToleranceOf(const MapParts& parts) {
  return 1e-9 * (parts.range[1] - parts.range[0]);
}

/// Gives the value of the side that changed it, or ours if neither did. Null if both changed it differently.
const Numbers* changedSideOf(const Numbers& before, const Numbers& after, const Numbers& ours, double tolerance) {
  if (areAlike(after, before, tolerance) || areAlike(after, ours, tolerance))
    return &ours;
  return areAlike(ours, before, tolerance) ? &after : nullptr;
}

} // namespace

std::optional<Values> mergedMapPoints(const std::string& property, const ProxyRecord& before, const ProxyRecord& after,
                                      const ProxyRecord& ours, bool mayKeepOurRange) {
  const std::optional<MapParts> old = partsOf(before, property);
  const std::optional<MapParts> wanted = partsOf(after, property);
  const std::optional<MapParts> own = partsOf(ours, property);
  if (!old || !wanted || !own)
    return std::nullopt;
  const Numbers* shape = changedSideOf(old->shape, wanted->shape, own->shape, kShapeTolerance);
  const Numbers* range = changedSideOf(old->range, wanted->range, own->range, rangeToleranceOf(*old));
  if (!shape || (!range && !mayKeepOurRange))
    return std::nullopt;
  const MapParts merged{*shape, range ? *range : own->range,
                        wanted->isLogarithmic == old->isLogarithmic ? own->isLogarithmic : wanted->isLogarithmic};
  const bool isOurs =
      merged.shape == own->shape && merged.range == own->range && merged.isLogarithmic == own->isLogarithmic;
  return isOurs ? ours.values(property) : pointsOf(merged);
}

std::set<std::string> differingMapParts(const ProxyRecord& a, const ProxyRecord& b) {
  const std::string property = pointsPropertyOf(b);
  const std::optional<MapParts> first = partsOf(a, property);
  const std::optional<MapParts> second = partsOf(b, property);
  std::set<std::string> parts;
  if (!first || !second)
    return a.values(property) == b.values(property) ? parts : std::set<std::string>{kMapShape, kMapRange};
  if (!areAlike(first->shape, second->shape, kShapeTolerance))
    parts.insert(kMapShape);
  if (!areAlike(first->range, second->range, rangeToleranceOf(*first)))
    parts.insert(kMapRange);
  return parts;
}

std::vector<double> rangeOfMap(const ProxyRecord& map) {
  const std::optional<MapParts> parts = partsOf(map, pointsPropertyOf(map));
  return parts ? parts->range : Numbers();
}

const char* pointsPropertyOf(const ProxyRecord& map) {
  return map.kind() == ProxyKind::ColorMap ? "RGBPoints" : "Points";
}

} // namespace pvmcp
