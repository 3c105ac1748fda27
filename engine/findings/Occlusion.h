#pragma once

#include "engine/findings/Stage.h"
#include "engine/render/Frames.h"

namespace pvmcp {

/// The opaque surfaces that could together hide something, going by their bounds. None if they could not.
std::vector<const Shown*> possibleCovers(const Stage& stage, const Shown& thing,
                                         const std::vector<const Shown*>& others);

/// Finds out whether they do, by drawing the view without the one and the others: one to three renders.
std::optional<Finding> judgeCovers(const Stage& stage, const Shown& thing, const std::vector<const Shown*>& covers,
                                   Frames& frames);

} // namespace pvmcp
