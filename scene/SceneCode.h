#pragma once

#include "common/Text.h"
#include "scene/Scene.h"

namespace pvmcp {

/// The Python that the proxies of a scene would run, unless `known` has the same: "ProgrammableFilter1.Script: …".
Strings codeIn(const Scene& scene, const Scene& known);

} // namespace pvmcp
