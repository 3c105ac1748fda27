#include "history/results/Sketch.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace pvmcp {
namespace {

using Flat = std::array<double, 2>;

constexpr double kWidth = 320;
constexpr double kHeight = 200;
constexpr double kMargin = 24;
constexpr double kSmallShare = 0.15; // A place under this share of the picture gets a closer look.
constexpr const char* kMarkColor = "#d6007e";

Shapes unpacked(const JsonValue& packed) {
  const std::string bytes = fromBase64(textOf(packed, "data"));
  const Point origin = packed.at("origin");
  Shapes shapes{std::clamp<std::size_t>(packed.at("corners"), 1, 3)};
  std::array<float, 3> own{};
  for (std::size_t at = 0; at + sizeof own <= bytes.size(); at += sizeof own) {
    std::memcpy(own.data(), &bytes[at], sizeof own);
    shapes.points.push_back({origin[0] + own[0], origin[1] + own[1], origin[2] + own[2]});
  }
  shapes.points.resize(shapes.points.size() / shapes.corners * shapes.corners);
  return shapes;
}

Shapes edgesOf(const std::array<double, 6>& box) {
  Shapes edges{2};
  for (unsigned corner = 0; corner < 8; ++corner)
    for (const unsigned other : {corner | 1U, corner | 2U, corner | 4U})
      for (const unsigned end : other == corner ? std::vector<unsigned>() : std::vector{corner, other})
        edges.points.push_back({box[end & 1U], box[2 + (end >> 1U & 1U)], box[4 + (end >> 2U)]});
  return edges;
}

/// A rectangle that grows to hold points.
struct Extent {
  Flat low{HUGE_VAL, HUGE_VAL};
  Flat high{-HUGE_VAL, -HUGE_VAL};

  void add(const Flat& point) {
    low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
    high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
  }
  Flat middle() const { return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2}; }
  /// The length that one pixel stands for, when it fills a picture.
  double pixel() const {
    return std::max((high[0] - low[0]) / (kWidth - 2 * kMargin), (high[1] - low[1]) / (kHeight - 2 * kMargin));
  }
};

std::string label(double x, double y, const std::string& text, const char* anchor = "start") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" stroke="none" fill="#444">{}</text>)", x, y,
                     anchor, text);
}

std::string picture(const std::string& content) {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">)"
                     R"(<rect width="{0}" height="{1}" fill="#fff" stroke="#ccc"/><g fill="none" stroke="#777" )"
                     R"(stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif" font-size="11">)"
                     "{2}</g></svg>",
                     kWidth, kHeight, content);
}

class SketchPainter {
public:
  explicit SketchPainter(const Sketch& sketch) : sketch_(sketch) {}

  Strings pictures() {
    Extent place;
    for (const Shapes& shapes : sketch_.marks)
      for (const Point& point : shapes.points)
        place.add(flattened(point));
    Extent whole = place;
    for (const Point& point : sketch_.outline.points)
      whole.add(flattened(point));
    middle_ = whole.middle();
    pixel_ = whole.pixel() > 0 ? whole.pixel() : 1;
    if (place.pixel() >= kSmallShare * pixel_)
      return {picture(drawing() + captions())};
    const auto [x, y] = onPage(place.middle());
    const std::string ring = fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.0f}" stroke="{}"/>)", x, y,
                                         10 + place.pixel() / pixel_ * kHeight / 2, kMarkColor);
    const std::string first = picture(drawing() + ring + captions());
    middle_ = place.middle();
    pixel_ = place.pixel() > 0 ? 1.4 * place.pixel() : kSmallShare * pixel_;
    return {first, picture(drawing() + label(6, 14, "Closer"))};
  }

private:
  Flat flattened(const Point& point) const {
    return {std::inner_product(point.begin(), point.end(), sketch_.right.begin(), 0.0),
            std::inner_product(point.begin(), point.end(), sketch_.up.begin(), 0.0)};
  }

  Flat onPage(const Flat& point) const {
    return {kWidth / 2 + (point[0] - middle_[0]) / pixel_, kHeight / 2 - (point[1] - middle_[1]) / pixel_};
  }

  /// Shapes that fall on the same pixels are drawn once. Triangles all turn one way, so that none cancels another.
  std::string path(const Shapes& shapes, const std::string& style) const {
    std::set<std::string> parts;
    for (auto first = shapes.points.begin(); first != shapes.points.end();) {
      std::vector<Flat> ends;
      while (ends.size() < shapes.corners)
        ends.push_back(onPage(flattened(*first++)));
      if (ends.size() == 3 &&
          (ends[1][0] - ends[0][0]) * (ends[2][1] - ends[0][1]) < (ends[1][1] - ends[0][1]) * (ends[2][0] - ends[0][0]))
        std::swap(ends[1], ends[2]);
      std::string part;
      for (const auto& [x, y] : ends)
        part += fmt::format("{}{:.1f} {:.1f}", part.empty() ? 'M' : 'L', x, y);
      parts.insert(part + (ends.size() == 3 ? "z" : "h.1"));
    }
    return fmt::format(R"(<path {} d="{}"/>)", style, join({parts.begin(), parts.end()}, ""));
  }

  std::string drawing() const {
    std::string marks;
    for (const Shapes& shapes : sketch_.marks)
      marks += path(shapes, fmt::format(R"(stroke="{0}" fill="{0}" stroke-width="{1}" opacity=".8")", kMarkColor,
                                        shapes.points.size() == 1 ? 7 : 3));
    return path(sketch_.outline, R"(stroke-width=".8")") + marks;
  }

  /// The directions of the axes, and how far the model reaches along each.
  std::string captions() const {
    std::string axes;
    Strings ranges;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string name(1, "xyz"[axis]);
      const auto [x, y] = std::pair(sketch_.right[axis], -sketch_.up[axis]);
      if (x == 0 && y == 0)
        continue;
      axes += fmt::format(R"(<path d="M14 30l{:.1f} {:.1f}"/>)", 14 * x, 14 * y) +
              label(14 + 21 * x, 34 + 21 * y, name, "middle");
      ranges.push_back(
          fmt::format("{} {:.3g} to {:.3g}", name, sketch_.bounds[2 * axis], sketch_.bounds[2 * axis + 1]));
    }
    return axes + label(6, kHeight - 6, join(ranges, ", "));
  }

  const Sketch& sketch_;
  Flat middle_{};
  double pixel_ = 1;
};

/// The first fifth of a run is left out, since its swings would hide how the end moves.
std::string pictureOfTrend(const std::vector<Flat>& all) {
  const std::vector<Flat> trend(all.begin() + static_cast<std::ptrdiff_t>(all.size() / 5), all.end());
  Extent extent;
  for (const Flat& point : trend)
    extent.add(point);
  // An axis of at least 2% keeps a value that has settled from looking as though it still moved.
  const double span = std::max({extent.high[1] - extent.low[1], 0.02 * std::abs(extent.middle()[1]), 1e-300});
  const double bottom = extent.middle()[1] - span / 2;
  std::string points;
  for (const auto& [time, value] : trend)
    points += fmt::format("{:.1f},{:.1f} ", 76 + 230 * (time - extent.low[0]) / (extent.high[0] - extent.low[0]),
                          170 - 140 * (value - bottom) / span);
  return picture(fmt::format(R"(<path d="M76 30V170H306"/><polyline stroke="{}" stroke-width="2" points="{}"/>)",
                             kMarkColor, points) +
                 label(6, 14, "The size of the solver's own value, up to then") +
                 label(72, 34, fmt::format("{:.4g}", bottom + span), "end") +
                 label(72, 172, fmt::format("{:.4g}", bottom), "end") +
                 label(76, 186, fmt::format("t = {:g}", extent.low[0])) +
                 label(306, 186, fmt::format("{:g}", extent.high[0]), "end"));
}

} // namespace

std::optional<Sketch> sketchOf(History& history, const NamedResult& result) {
  const JsonValue own = JsonValue::parse(history.picture(result.sketch), nullptr, false);
  if (!own.is_object())
    return std::nullopt;
  const JsonValue model = JsonValue::parse(history.picture(result.model), nullptr, false);
  Sketch sketch;
  for (const JsonValue& marks : own.at("marks"))
    sketch.marks.push_back(unpacked(marks));
  sketch.bounds = (model.is_object() ? model : own).at("bounds");
  sketch.outline = model.is_object() ? unpacked(model.at("lines")) : edgesOf(sketch.bounds);
  if (model.is_object())
    std::tie(sketch.right, sketch.up) = std::pair<Point, Point>(model.at("right"), model.at("up"));
  if (member(own, "trend").is_array())
    own.at("trend").get_to(sketch.trend);
  return sketch;
}

Strings picturesOf(const Sketch& sketch) {
  Strings pictures = SketchPainter(sketch).pictures();
  if (sketch.trend.size() > 1)
    pictures.push_back(pictureOfTrend(sketch.trend));
  return pictures;
}

} // namespace pvmcp
