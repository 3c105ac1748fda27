#pragma once

#include "scene/Record.h"

/// The points of a color or opacity map hold three things in one property: its shape, its range, and whether they are
/// spaced for a log scale. Each of those is merged on its own.
namespace pvmcp {

/// The names under which a PropertySet lists a map's shape and range.
constexpr const char* kMapShape = "shape";
constexpr const char* kMapRange = "range";

/// Merges a map's points. Gives nothing if both sides changed the shape differently, or the range without
/// `mayKeepOurRange`.
std::optional<Values> mergedMapPoints(const std::string& property, const ProxyRecord& before, const ProxyRecord& after,
                                      const ProxyRecord& ours, bool mayKeepOurRange);

/// kMapShape, kMapRange, both or neither.
std::set<std::string> differingMapParts(const ProxyRecord& a, const ProxyRecord& b);

/// The two ends of a map; nothing for one without points.
std::vector<double> rangeOfMap(const ProxyRecord& map);

/// "RGBPoints" or "Points".
const char* pointsPropertyOf(const ProxyRecord& map);

} // namespace pvmcp
