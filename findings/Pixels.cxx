#include "findings/Pixels.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace pvmcp {
namespace {

constexpr int kNoise = 3;
constexpr double kMostSamples = 10'000;

bool differ(const unsigned char* a, const unsigned char* b, int noise = kNoise) {
  return std::abs(a[0] - b[0]) > noise || std::abs(a[1] - b[1]) > noise || std::abs(a[2] - b[2]) > noise;
}

PixelBox within(const Raster& frame, const PixelBox& box) {
  return box.overlap({0, 0, frame.width - 1.0, frame.height - 1.0});
}

/// Visits evenly spread pixels of a box.
template <typename Visit>
void sample(const Raster& frame, const PixelBox& box, Visit visit) {
  const PixelBox seen = within(frame, box);
  const int stride = 1 + static_cast<int>(std::sqrt(seen.area() / kMostSamples));
  for (int y = static_cast<int>(seen.bottom); seen.isValid() && y <= seen.top; y += stride)
    for (int x = static_cast<int>(seen.left); x <= seen.right; x += stride)
      visit(frame.at(x, y));
}

Rgb toRgb(const Color& color) {
  Rgb bytes{};
  std::transform(color.begin(), color.end(), bytes.begin(), [](double part) { return std::lround(255 * part); });
  return bytes;
}

double luminance(const Color& color) {
  const auto linear = [](double part) {
    return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * linear(color[0]) + 0.7152 * linear(color[1]) + 0.0722 * linear(color[2]);
}

} // namespace

PixelBox PixelBox::overlap(const PixelBox& other) const {
  return {std::max(left, other.left), std::max(bottom, other.bottom), std::min(right, other.right),
          std::min(top, other.top)};
}

PixelBox PixelBox::joined(const PixelBox& other) const {
  if (!isValid())
    return other;
  return {std::min(left, other.left), std::min(bottom, other.bottom), std::max(right, other.right),
          std::max(top, other.top)};
}

bool PixelBox::holds(const PixelBox& other) const {
  return left <= other.left && bottom <= other.bottom && right >= other.right && top >= other.top;
}

std::size_t countDifferences(const Raster& a, const Raster& b) {
  return countDifferences(a, b, a, b);
}

std::size_t countDifferences(const Raster& a, const Raster& b, const Raster& alsoA, const Raster& alsoB) {
  const std::size_t bytes = std::min({a.pixels.size(), b.pixels.size(), alsoA.pixels.size(), alsoB.pixels.size()});
  const std::array starts{a.at(0, 0), b.at(0, 0), alsoA.at(0, 0), alsoB.at(0, 0)};
  std::size_t count = 0;
  for (std::size_t at = 0; at < bytes; at += 3)
    count += differ(starts[0] + at, starts[1] + at) && differ(starts[2] + at, starts[3] + at) ? 1 : 0;
  return count;
}

std::size_t countEdges(const Raster& frame, const PixelBox& box, const std::vector<PixelBox>& ignored) {
  const PixelBox seen = within(frame, box.grown(2));
  std::size_t count = 0;
  for (int y = static_cast<int>(seen.bottom); seen.isValid() && y <= seen.top; ++y) {
    const unsigned char* pixel = frame.at(static_cast<int>(seen.left), y);
    for (int x = static_cast<int>(seen.left) + 1; x <= seen.right; ++x, pixel += 3) {
      const auto isHere = [=](const PixelBox& other) { return other.holds({1.0 * x, 1.0 * y, 1.0 * x, 1.0 * y}); };
      count += differ(pixel, pixel + 3, 1) && !anyOf(ignored, isHere) ? 1 : 0;
    }
  }
  return count;
}

Color medianColor(const Raster& frame, const PixelBox& box) {
  Color color{};
  for (int c = 0; c < 3; ++c) {
    std::vector<unsigned char> parts;
    sample(frame, box, [&](const unsigned char* pixel) { parts.push_back(pixel[c]); });
    const auto middle = parts.begin() + static_cast<std::ptrdiff_t>(parts.size() / 2);
    std::nth_element(parts.begin(), middle, parts.end());
    color[c] = parts.empty() ? 0 : *middle / 255.0;
  }
  return color;
}

double shareOfOtherColorsAround(const Raster& frame, const PixelBox& box, const Color& color) {
  constexpr int kJpegNoise = 12;
  const Rgb plain = toRgb(color);
  double others = 0;
  double all = 0;
  const auto [left, bottom, right, top] =
      PixelBox{std::floor(box.left), std::floor(box.bottom), std::floor(box.right), std::floor(box.top)};
  for (const PixelBox& side : {PixelBox{left, bottom, left, top},
                               {right, bottom, right, top},
                               {left, bottom, right, bottom},
                               {left, top, right, top}})
    sample(frame, side, [&](const unsigned char* pixel) {
      others += differ(pixel, plain.data(), kJpegNoise) ? 1 : 0;
      ++all;
    });
  return others / std::max(all, 1.0);
}

double flatShare(const Raster& frame) {
  const PixelBox whole{0, 0, 1.0 * frame.width, 1.0 * frame.height};
  const Rgb median = toRgb(medianColor(frame, whole));
  double same = 0;
  double all = 0;
  sample(frame, whole, [&](const unsigned char* pixel) {
    same += differ(pixel, median.data()) ? 0 : 1;
    ++all;
  });
  return same / std::max(all, 1.0);
}

double commonestHueShare(const Raster& frame, const PixelBox& box, const Color& background) {
  constexpr int kSteps = 24;
  const Rgb ignored = toRgb(background);
  std::map<std::pair<int, int>, int> hues; // By the shares of red and blue, which light scales alike.
  double all = 0;
  sample(frame, box, [&](const unsigned char* pixel) {
    const int sum = pixel[0] + pixel[1] + pixel[2] + 1;
    if (differ(pixel, ignored.data())) {
      ++hues[{kSteps * pixel[0] / sum, kSteps * pixel[2] / sum}];
      ++all;
    }
  });
  int most = 0;
  for (const auto& [hue, count] : hues) {
    int nearby = 0;
    for (const auto& [other, others] : hues)
      nearby += std::abs(other.first - hue.first) <= 1 && std::abs(other.second - hue.second) <= 1 ? others : 0;
    most = std::max(most, nearby);
  }
  return most / std::max(all, 1.0);
}

double contrastRatio(const Color& a, const Color& b) {
  const double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return std::max(ratio, 1 / ratio);
}

std::array<int, 3> blackOrWhiteOn(const Color& background) {
  const int shade = contrastRatio({0, 0, 0}, background) > contrastRatio({1, 1, 1}, background) ? 0 : 1;
  return {shade, shade, shade};
}

std::string colorInWords(const Color& color) {
  return fmt::format("[{:.2g}, {:.2g}, {:.2g}]", color[0], color[1], color[2]);
}

} // namespace pvmcp
