#pragma once

#include "engine/findings/Stage.h"

namespace pvmcp {

/// Legends that explain nothing or are there twice, and text that is too pale, cut off, or on top of other text.
void judgeAnnotations(const Stage& stage, Findings& findings);

} // namespace pvmcp
