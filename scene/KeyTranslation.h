#pragma once

#include "scene/Patch.h"

namespace pvmcp {

/// A patch from another recording has other keys. This gives its two scenes with the keys that the proxies of the
/// same name and type have in `ours`.
std::pair<Scene, Scene> withKeysOf(const Scene& ours, const Patch& patch);

} // namespace pvmcp
