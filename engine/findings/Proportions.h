#pragma once

#include "engine/findings/Stage.h"

namespace pvmcp {

/// Glyphs or tubes that swamp their data or vanish, and stream seeds that mostly miss it.
std::optional<Finding> judgeProportions(const Stage& stage, const Shown& thing);

} // namespace pvmcp
