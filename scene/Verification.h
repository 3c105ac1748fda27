#pragma once

#include "common/Text.h"
#include "scene/Scene.h"

namespace pvmcp {

/// Where `actual` falls short of `wanted`, bookkeeping included. A property that only one of them has, as
/// between two versions of ParaView, does not count.
Strings mismatches(const Scene& wanted, const Scene& actual);

} // namespace pvmcp
