#pragma once

#include <array>
#include <string>

namespace pvmcp {

using Rgb = std::array<unsigned char, 3>;

/// Rows of RGB bytes, bottom row first, as VTK has them.
struct Raster {
  int width = 0;
  int height = 0;
  std::string pixels;

  bool empty() const { return pixels.empty(); }
  std::size_t offsetOf(int x, int y) const { return 3 * (static_cast<std::size_t>(y) * width + x); }
  const unsigned char* at(int x, int y) const {
    return reinterpret_cast<const unsigned char*>(pixels.data()) + offsetOf(x, y);
  }
};

} // namespace pvmcp
