#pragma once

#include "scene/Merge.h"
#include "scene/Patch.h"
#include "scene/Record.h"

/// The stages of `mergeInto`, each of which has a file of its own.
namespace pvmcp {

// The points of a color or opacity map hold three things in one property: its shape, its range, and whether they are
// spaced for a log scale. Each of those is merged on its own.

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

/// Makes the edits that ParaView itself would make after a merge. All views get the same time, colors follow the
/// palette, legends follow the colors that are shown, duplicate names are renumbered, and unused helpers are removed.
/// `wanted` is the scene that the merged patch led to.
MergedScene withConsequences(Scene merged, const Scene& ours, const Scene& wanted, const PropertySet& setLater);

/// A patch from another recording has other keys. This gives its two scenes with the keys that the proxies of the
/// same name and type have in `ours`.
std::pair<Scene, Scene> withKeysOf(const Scene& ours, const Patch& patch);

} // namespace pvmcp
