#include "findings/Rules.h"

#include <cmath>

namespace pvmcp {
namespace {

/// Sizes are shares of the data's diagonal.
struct MarkLimits {
  const char* noun;
  double usual;
  double most;
  double mostIfFew; ///< One thick tube is a way to draw a pipe, and one large arrow a way to show a direction.
  double fewestPixels;
};
constexpr MarkLimits kGlyphLimits{"glyphs", 0.08, 0.5, 20, 2};
constexpr MarkLimits kTubeLimits{"tubes", 0.01, 0.15, 1, 0.3};
constexpr std::int64_t kFewMarks = 8;

std::optional<Finding> judgeSeeds(const ViewFacts& view, const SeedFacts& seeds) {
  constexpr double kLeastShareInside = 0.03; // Each seed that is inside gives two lines, forward and backward.
  const double diagonal = seeds.dataBounds.diagonal();
  if (seeds.radius <= diagonal || static_cast<double>(seeds.linesTraced) > 2 * kLeastShareInside * seeds.count)
    return std::nullopt;
  return view.finding("seeds_miss", seeds.tracer,
                      fmt::format("{}: nearly all of its {:g} seeds lie outside the data, and gave {} lines. Their "
                                  "Radius is {:g}, and the data's bounds are {}.",
                                  seeds.tracer, seeds.count, seeds.linesTraced, seeds.radius, seeds.dataBounds.words()),
                      seeds.cloud.set("Radius", roughly(diagonal / 5)), fmt::format("{}", seeds.radius));
}

std::optional<Finding> judgeMarks(const ViewFacts& view, const DisplayFacts& shown, const MarkFacts& marks) {
  const MarkLimits& limits = marks.areTubes ? kTubeLimits : kGlyphLimits;
  const double size = std::abs(marks.largestSize);
  const double diagonal = marks.dataDiagonal;
  const double pixels = size / shown.pixelLength;
  const bool swamps = size > (marks.count < kFewMarks ? limits.mostIfFew : limits.most) * diagonal;
  // Marks of a usual size that are tiny on screen are the camera's fault, which another rule reports.
  const bool vanishes = view.isOnScreen(shown) && pixels < limits.fewestPixels && size < limits.usual * diagonal / 4;
  if (!swamps && !vanishes)
    return std::nullopt;
  const double better = limits.usual * diagonal * (size > 0 ? std::abs(marks.setting) / size : 1);
  const std::string fault =
      swamps ? fmt::format("swamp the data: they are up to {:.3g} across, and it is {:.3g}", size, diagonal)
             : fmt::format("vanish: they are at most {:.3g} across, or {:.2g} pixels, and the data is {:.3g}", size,
                           pixels, diagonal);
  Finding finding = view.finding(
      "mark_size", shown.display.name,
      fmt::format("{}: its {} {}. {} is {:g}.", shown.name, limits.noun, fault, marks.property, marks.setting),
      marks.owner.set(marks.property, roughly(better)), fmt::format("{}", marks.setting));
  finding.explainsBlankFrame = vanishes;
  return finding;
}

} // namespace

std::optional<Finding> judgeProportions(const ViewFacts& view, const DisplayFacts& shown) {
  if (shown.marks && shown.marks->dataDiagonal > 0)
    return judgeMarks(view, shown, *shown.marks);
  for (const SeedFacts& seeds : shown.seeds)
    if (std::optional<Finding> finding = judgeSeeds(view, seeds))
      return finding;
  return std::nullopt;
}

} // namespace pvmcp
