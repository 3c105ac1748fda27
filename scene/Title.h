#pragma once

#include "scene/Change.h"

namespace pvmcp {

/// The main one of these changes, as a person would say it: "Added Clip1 and Text1", "Colored Clip1 by Temp". Or "".
std::string titleFor(const Changes& changes);

} // namespace pvmcp
