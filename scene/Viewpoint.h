#pragma once

#include "scene/Patch.h"

namespace pvmcp {

/// The parts of a view's camera (see `cameraPartOf`) that someone has moved in a patch.
std::set<std::string> movedCameraParts(const Patch& patch, ProxyKey view);

/// Gives `target` with the camera of `now` in each view whose camera has moved since `earlier`.
ScenePtr withLaterCameras(const Scene& target, const Scene& earlier, const Scene& now);

} // namespace pvmcp
