#pragma once

#include "engine/findings/Stage.h"

namespace pvmcp {

/// A volume that its opacity map leaves clear, or opaque, throughout.
std::optional<Finding> judgeVolume(const Stage& stage, const Shown& thing);

} // namespace pvmcp
