#pragma once

#include "scene/Values.h"

namespace pvmcp {

/// The name of the preset that has the colors of these RGBPoints, or "".
std::string presetWithColors(const Values& colorPoints);

} // namespace pvmcp
