#include "findings/Rules.h"

#include <cmath>

namespace pvmcp {

std::optional<Finding> judgeVolume(const ViewFacts& view, const DisplayFacts& shown) {
  if (shown.array.empty()) {
    Finding finding =
        view.finding("volume_without_array", shown.display.name,
                     shown.name + " cannot be seen: a volume must be colored by an array." + shown.arrayChoices,
                     shown.codeToColorByAnArray.empty() ? shown.display.set("Representation", "Surface")
                                                        : shown.codeToColorByAnArray);
    finding.explainsBlankFrame = true;
    return finding;
  }
  if (!shown.volume || !shown.values)
    return std::nullopt;

  const auto [least, most] = shown.volume->opacities;
  const double unit = shown.volume->unitDistance;
  const double diagonal = shown.bounds.diagonal();
  const auto opacityOver = [&](double depth, double opacity) {
    return 1 - std::pow(1 - std::min(opacity, 1.0), depth / unit);
  };
  const bool isClear = opacityOver(diagonal, most) < 0.02;
  if (!isClear && opacityOver(diagonal / 10, least) < 0.95)
    return std::nullopt;

  const bool isUnitAtFault = isClear ? most > 0.1 : least < 0.1;
  const auto [low, high] = *shown.values;
  Finding finding = view.finding(
      "volume_opacity", shown.display.name,
      fmt::format("{}: its volume is {}. {} ranges from {}, where the opacity map gives {} for each {:.3g} of depth.",
                  shown.name, isClear ? "clear throughout" : "opaque throughout, so only its outside shows",
                  shown.array, rangeInWords(*shown.values), rangeInWords({least, most}), unit),
      isUnitAtFault
          ? shown.display.set("ScalarOpacityUnitDistance", roughly(diagonal / 30))
          : shown.display.set("ScalarOpacityFunction.Points", {rounded(low), 0, 0.5, 0, rounded(high), 1, 0.5, 0}),
      fmt::format("{} {} {}", least, most, unit));
  finding.explainsBlankFrame = isClear;
  return finding;
}

} // namespace pvmcp
