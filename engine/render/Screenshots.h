#pragma once

#include "bridge/session/Engine.h"
#include "engine/Host.h"

namespace pvmcp {

/// In memory, leaving the views as they were.
Picture takeScreenshot(Host& host, const ScreenshotRequest& wanted);

/// A small JPEG of what the active view last drew. It draws nothing, so no filter runs. "" if there is none.
std::string takeThumbnail(Host& host);

} // namespace pvmcp
