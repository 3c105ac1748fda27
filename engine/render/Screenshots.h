#pragma once

#include "bridge/session/Engine.h"
#include "engine/render/Frames.h"

namespace pvmcp {

/// Takes a screenshot in memory, and leaves the views as they were. The whole image is scaled to the wanted size, so
/// that text keeps its proportion to the rest.
Picture takeScreenshot(Host& host, Frames& frames, const ScreenshotRequest& wanted);

/// As Renderer::thumbnail and Renderer::reproduce.
std::string takeThumbnail(Host& host, Frames& frames);
std::optional<Picture> reproduceTiles(const std::vector<Tile>& tiles);

} // namespace pvmcp
