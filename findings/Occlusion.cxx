#include "findings/Rules.h"

#include <cmath>

namespace pvmcp {
namespace {

constexpr double kLeastVisibleShare = 0.02;
/// A clip that coincides with its input's surface flickers through it, and still cannot be made out.
constexpr double kLeastVisibleShareWithinInput = 0.75;
constexpr double kFewestPixelsToJudge = 30;

bool isOpaqueSurface(const DisplayFacts& shown) {
  return shown.opacity >= 1 && (startsWith(shown.representation, "Surface") || shown.representation == "Slice");
}

bool replaces(const DisplayFacts& output, const DisplayFacts& input) {
  return holds(output.replacedInputs, input.name);
}

/// Lines inside the tubes that were made of them are no loss, whichever of the two is the filter's input.
bool isSubstituteFor(const DisplayFacts& cover, const DisplayFacts& shown) {
  return (replaces(cover, shown) && cover.bounds.encloses(shown.bounds)) ||
         (replaces(shown, cover) && shown.bounds.encloses(cover.bounds) && !cover.bounds.encloses(shown.bounds));
}

} // namespace

Displays possibleCovers(const ViewFacts& view, const DisplayFacts& shown, const Displays& others) {
  const PixelBox box = shown.box.overlap(view.viewport);
  const auto [nearest, farthest] = shown.depth;
  const double frontQuarter = nearest + 0.25 * (farthest - nearest) + 1e-6 * std::abs(nearest);
  Displays covers;
  PixelBox covered;
  for (const DisplayFacts* other : others)
    if (other != &shown && !isSubstituteFor(*other, shown) && isOpaqueSurface(*other) &&
        other->box.overlap(box).isValid() && other->depth[0] <= frontQuarter) {
      covers.push_back(other);
      covered = covered.joined(other->box);
    }
  const bool isPossible =
      shown.representation != "Outline" && covered.grown(2 + 0.05 * std::max(box.width(), box.height())).holds(box);
  return isPossible ? covers : Displays();
}

std::optional<Finding> judgeCovers(const ViewFacts& view, const DisplayFacts& shown, const Displays& covers) {
  const auto firstCover = [&](auto isMeant) {
    const auto found = findIf(
        covers, [&](const DisplayFacts* cover) { return cover->bounds.encloses(shown.bounds) && isMeant(*cover); });
    return found == covers.end() ? nullptr : *found;
  };
  // Of the covers that enclose it, the one from which it was made is the likeliest cause.
  const DisplayFacts* input = firstCover([&](const DisplayFacts& cover) { return replaces(shown, cover); });
  const DisplayFacts* shell = input ? input : firstCover([](const DisplayFacts&) { return true; });
  const double boxArea = shown.box.overlap(view.viewport).area();
  const auto visiblePixels = static_cast<double>(countDifferences(view.frame, view.renderWithout({&shown})));
  if (!input && visiblePixels > kLeastVisibleShare * boxArea)
    return std::nullopt;

  Displays hidden = covers;
  const Raster uncovered = view.renderWithout(hidden);
  hidden.push_back(&shown);
  const Raster withNeither = view.renderWithout(hidden);
  const auto ownPixels = static_cast<double>(countDifferences(uncovered, withNeither));
  const bool isPartOfInput = input && isOpaqueSurface(shown) && covers.size() == 1 && ownPixels > 0.1 * boxArea;
  if (ownPixels < kFewestPixelsToJudge ||
      visiblePixels > (isPartOfInput ? kLeastVisibleShareWithinInput : kLeastVisibleShare) * ownPixels)
    return std::nullopt;

  Strings names;
  Strings mends;
  Strings displays;
  for (const DisplayFacts* cover : shell && (input || covers.size() == 1) ? Displays{shell} : covers) {
    names.push_back(cover->name);
    displays.push_back(cover->display.name);
    mends.push_back(cover == input ? cover->codeToHide : cover->display.set("Opacity", 0.3));
  }
  // If its own pixels look the same with and without the covers, it is drawn, but in their colors.
  const bool hasTheirColors =
      !input && static_cast<double>(countDifferences(uncovered, withNeither, uncovered, view.frame)) < 0.1 * ownPixels;
  Finding finding = view.finding(
      "covered", shown.display.name,
      fmt::format("{} cannot be seen: it {} {}, which {}, so that {:.0f} of its {:.0f} pixels show.", shown.name,
                  hasTheirColors ? "has the colors of"
                  : shell        ? "is inside"
                                 : "is behind",
                  listed(names, 4),
                  names.size() == 1 ? "is shown as an opaque surface" : "are shown as opaque surfaces", visiblePixels,
                  ownPixels),
      join(mends, "; "));
  finding.othersMended = displays;
  return finding;
}

} // namespace pvmcp
