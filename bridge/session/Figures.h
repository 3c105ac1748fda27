#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Results.h"

namespace pvmcp {

EncodedImage encoded(const Picture& picture);

/// The `images` of a step's result: small copies of the pictures among its files, and of its other figures.
std::vector<EncodedImage> imagesOf(const std::set<std::string>& files, const std::vector<Figure>& others,
                                   Renderer& renderer);

} // namespace pvmcp
