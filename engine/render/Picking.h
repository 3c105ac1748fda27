#pragma once

#include "engine/Proxies.h"

#include <optional>

namespace pvmcp {

struct Picked {
  Port source;
  std::array<double, 6> ray; ///< The ends of the line of sight, in the source's own coordinates.
  double width;              ///< The width of three pixels at the far end of the ray.
};

/// What a render view shows at a pixel, counted from its lower left corner. Selections stay as they are.
std::optional<Picked> pickAt(vtkSMProxy* view, int x, int y);

} // namespace pvmcp
