#pragma once

#include "scene/Patch.h"
#include "scene/Scene.h"

/// Scenes that are made from another.
namespace pvmcp {

/// The scene without its sources, and without all that shows or serves them. Its views and layouts stay.
ScenePtr withoutSources(const Scene& scene);

/// The parts of a view's camera (see `cameraPartOf`) that someone has moved in a patch.
std::set<std::string> movedCameraParts(const Patch& patch, ProxyKey view);

/// Gives `target` with the camera of `now` in each view whose camera has moved since `earlier`.
ScenePtr withLaterCameras(const Scene& target, const Scene& earlier, const Scene& now);

} // namespace pvmcp
