#pragma once

#include "common/Text.h"
#include "scene/Scene.h"

namespace pvmcp {

struct UpgradedScene {
  ScenePtr scene;
  Strings lost; ///< What this ParaView lacks.
  bool isFromAnotherVersion = false;
};

/// Fits a scene to this ParaView. It is the one place that knows of scenes from other versions, hosts and releases.
UpgradedScene upgradeScene(const Scene& recorded, bool hasWindow);

} // namespace pvmcp
