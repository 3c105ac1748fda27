#pragma once

#include "scene/Scene.h"

namespace pvmcp {

/// Whether a property of a view says where one looks from, or at which part of a chart.
bool isViewpoint(const std::string& property);

/// The target, seen as the scene is seen `now` in each view whose camera has moved since `earlier`.
ScenePtr withLaterViewpoints(const Scene& target, const Scene& earlier, const Scene& now);

} // namespace pvmcp
