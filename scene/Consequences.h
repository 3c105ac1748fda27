#pragma once

#include "scene/Merge.h"

namespace pvmcp {

/// Makes the edits that ParaView itself would make after a merge. All views get the same time, colors follow the
/// palette, legends follow the colors that are shown, duplicate names are renumbered, and unused helpers are removed.
/// `wanted` is the scene that the merged patch led to.
MergedScene withConsequences(Scene merged, const Scene& ours, const Scene& wanted, const PropertySet& setLater);

} // namespace pvmcp
