#pragma once

#include "bridge/session/Engine.h"

namespace pvmcp {

/// As the wire has it.
JsonValue toJson(const Picture& picture);

/// The `images` of a step's result: small copies of the pictures among its files, and of its other figures.
JsonValue imagesOf(const WrittenFiles& files, const std::vector<SavedFigure>& saved, const std::vector<Figure>& others,
                   Renderer& renderer);

} // namespace pvmcp
