#pragma once

#include "history/History.h"

namespace pvmcp {

using Point = std::array<double, 3>;

/// Dots, segments or triangles.
struct Shapes {
  std::size_t corners = 1;
  std::vector<Point> points;
};

/// Where a result was measured, within its model. `paraview_post.evidence` makes it.
struct Sketch {
  std::vector<Shapes> marks;
  Shapes outline{2};
  std::array<double, 6> bounds{};
  Point right{0.8, 0.6, 0};
  Point up{-0.3, 0.4, 0.866};
  std::vector<std::array<double, 2>> trend; ///< The solver's own value, by time.
};

/// Nothing for a result that has none. Until its model has been outlined, a box stands for that.
std::optional<Sketch> sketchOf(History& history, const NamedResult& result);
/// As SVG: the whole model, a closer look if the place is small in it, and the trend if there is one.
Strings picturesOf(const Sketch& sketch);

} // namespace pvmcp
