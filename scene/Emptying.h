#pragma once

#include "scene/Scene.h"

namespace pvmcp {

/// The scene without its sources, and without all that shows or serves them. Its views and layouts stay.
ScenePtr withoutSources(const Scene& scene);

} // namespace pvmcp
