#pragma once

#include "scene/Record.h"

namespace pvmcp {

/// The points of a color or opacity map hold three things in one property: its shape, its range, and whether it is
/// spaced for a log scale. Nothing if both sides have changed the shape, or the range unless ours may stay.
std::optional<Values> mergedMapPoints(const std::string& property, const ProxyRecord& before, const ProxyRecord& after,
                                      const ProxyRecord& ours, bool mayKeepOurRange);

} // namespace pvmcp
