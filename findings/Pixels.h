#pragma once

#include "findings/Raster.h"

#include <algorithm>
#include <vector>

namespace pvmcp {

/// A rectangle of a view, in pixels from its lower left corner. It may reach beyond the view.
struct PixelBox {
  double left = 0;
  double bottom = 0;
  double right = -1;
  double top = -1;

  bool isValid() const { return left <= right && bottom <= top; }
  double width() const { return right - left; }
  double height() const { return top - bottom; }
  double area() const { return isValid() ? width() * height() : 0; }
  PixelBox grown(double by) const { return {left - by, bottom - by, right + by, top + by}; }
  PixelBox overlap(const PixelBox& other) const;
  PixelBox joined(const PixelBox& other) const;
  bool holds(const PixelBox& other) const;
};

using Color = std::array<double, 3>; ///< From 0 to 1.

/// How many pixels differ between two frames of one size.
std::size_t countDifferences(const Raster& a, const Raster& b);
/// How many of those also differ between two others.
std::size_t countDifferences(const Raster& a, const Raster& b, const Raster& alsoA, const Raster& alsoB);
/// How many pixels of a box differ from the one to their left. No background has any, a gradient neither.
std::size_t countEdges(const Raster& frame, const PixelBox& box, const std::vector<PixelBox>& ignored);

Color medianColor(const Raster& frame, const PixelBox& box);
/// Of the pixels on a box's outline that are in the frame, the share that is not of this color.
double shareOfOtherColorsAround(const Raster& frame, const PixelBox& box, const Color& color);
/// The share of the frame that has its median color.
double flatShare(const Raster& frame);
/// Of a box's pixels that are not the background, the share that has the commonest hue, however it is lit.
double commonestHueShare(const Raster& frame, const PixelBox& box, const Color& background);
/// As the WCAG define it: from 1 for none to 21 for black on white.
double contrastRatio(const Color& a, const Color& b);
/// Whichever stands out more.
std::array<int, 3> blackOrWhiteOn(const Color& background);
std::string colorInWords(const Color& color);

} // namespace pvmcp
