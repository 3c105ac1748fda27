#pragma once

#include "scene/Change.h"
#include "scene/Patch.h"

namespace pvmcp {

/// What a person would say changed, most telling first. ParaView's bookkeeping is left out.
Changes describeChanges(const Patch& patch);

} // namespace pvmcp
