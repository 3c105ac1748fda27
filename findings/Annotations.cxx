#include "findings/Rules.h"

namespace pvmcp {
namespace {

constexpr double kLeastContrast = 2;
constexpr double kPadding = 3; // The empty pixels around a text, within its box.

std::optional<Finding> judgeNeedForLegend(const ViewFacts& view, const TextFacts& text,
                                          const TextFacts::Legend& legend) {
  for (const TextFacts* earlier = view.texts.data(); earlier != &text; ++earlier)
    if (const auto& other = earlier->legend;
        other && other->map.array == legend.map.array && other->colorPoints == legend.colorPoints)
      return view.finding(
          "legend_twice", text.subject.name,
          fmt::format("{} has two legends for {}, with the same colors and range.", view.view.name, legend.map.array),
          legend.codeToHide);
  const auto usesMap = [&](const DisplayFacts& shown) {
    return shown.map && shown.map->id == legend.map.id && !shown.array.empty();
  };
  // An empty view with a legend is one way to give several views one legend.
  if (anyOf(view.displays, usesMap) || (view.displays.empty() && !view.isOnlyView))
    return std::nullopt;
  return view.finding(
      "legend_unused", text.subject.name,
      fmt::format("{} is still shown, but nothing in {} is colored by it.", text.subject.name, view.view.name),
      legend.codeToHide);
}

void judgeContrast(const ViewFacts& view, const TextFacts& text, const Color& behind, Findings& findings) {
  Strings mends;
  Color pale{};
  for (const auto& [property, color] : text.colors)
    if (contrastRatio(color, behind) < kLeastContrast) {
      mends.push_back(text.subject.set(property, blackOrWhiteOn(behind)));
      pale = color;
    }
  if (!mends.empty())
    findings.push_back(
        view.finding("low_contrast", text.subject.name,
                     fmt::format("{} has too little contrast to be read: {} on {} is {:.1f} to 1.", text.subject.name,
                                 colorInWords(pale), colorInWords(behind), contrastRatio(pale, behind)),
                     join(mends, "; "), colorInWords(pale)));
}

/// Moves a text to a corner where it touches no other.
std::string codeToMove(const ViewFacts& view, const TextFacts& text) {
  const double left = view.viewport.right - text.box.width();
  const double bottom = view.viewport.top - text.box.height();
  for (const auto& [corner, x, y] : {std::tuple("Upper Right Corner", left, bottom),
                                     {"Lower Right Corner", left, 0.0},
                                     {"Upper Left Corner", 0.0, bottom}}) {
    const PixelBox there{x, y, x + text.box.width(), y + text.box.height()};
    if (!anyOf(view.texts,
               [&](const TextFacts& other) { return &other != &text && other.box.overlap(there).isValid(); }))
      return text.subject.set("WindowLocation", corner);
  }
  return text.subject.set("WindowLocation", "Lower Left Corner");
}

std::string codeToFit(const ViewFacts& view, const TextFacts& text) {
  const double scale =
      0.9 * std::min(view.viewport.width() / text.box.width(), view.viewport.height() / text.box.height());
  if (scale >= 0.9)
    return codeToMove(view, text);
  const int size = std::max(1, static_cast<int>(scale * text.fontSize));
  return !text.legend ? text.subject.set("FontSize", size)
                      : text.subject.set("TitleFontSize", size) + "; " +
                            text.subject.set("ScalarBarLength", std::min(0.5, text.legend->length));
}

std::string boxInWords(const PixelBox& box) {
  return fmt::format("x {:.0f} to {:.0f}, y {:.0f} to {:.0f}", box.left, box.right, box.bottom, box.top);
}

void judgePlace(const ViewFacts& view, const TextFacts& text, Findings& findings) {
  const std::string& name = text.subject.name;
  if (!view.viewport.grown(kPadding).holds(text.box))
    findings.push_back(
        view.finding("text_cut_off", name,
                     fmt::format("{} is cut off: it takes {}, and {} has {:.0f} × {:.0f} pixels.", name,
                                 boxInWords(text.box), view.view.name, view.viewport.width(), view.viewport.height()),
                     codeToFit(view, text)));
  for (const TextFacts* earlier = view.texts.data(); earlier != &text; ++earlier)
    if (const PixelBox shared = earlier->box.overlap(text.box);
        earlier->box.isValid() && shared.width() > 2 * kPadding && shared.height() > 2 * kPadding)
      findings.push_back(view.finding(
          "text_overlap", name, fmt::format("{} overlaps {}, at {}.", name, earlier->subject.name, boxInWords(shared)),
          codeToMove(view, text), earlier->subject.name));
}

void judgeCharacters(const ViewFacts& view, const TextFacts& text, Findings& findings) {
  if (!text.missingCharacters.empty())
    findings.push_back(view.finding(
        "missing_character", text.subject.name,
        fmt::format("{} loses {}, which its font lacks. Write it as mathtext, such as $\\rho$, or use post.figure.",
                    text.subject.name, listed(text.missingCharacters, 5)),
        "", join(text.missingCharacters, "")));
}

/// A PNG states no size, so it is taken to fill the width of a page.
void judgePrintedSize(const ViewFacts& file, const TextFacts& text, Findings& findings) {
  constexpr double kPageWidthMm = 180;
  constexpr double kLeastPoints = 5;
  const double points = text.fontPixels / file.viewport.width() * kPageWidthMm / 25.4 * 72;
  if (file.isEnlarged && points > 0 && points < kLeastPoints)
    findings.push_back(file.finding(
        "text_too_small", text.subject.name,
        fmt::format("{} is {:.0f} pixels high, which is {:.1f} pt even if the picture is printed {:g} mm wide.{} "
                    "post.figure sets text in true points.",
                    text.subject.name, text.fontPixels, points, kPageWidthMm,
                    file.axesGrid && &text == &*file.axesGrid ? " It does not scale with the picture." : ""),
        ""));
}

void judgeLegendOverData(const ViewFacts& file, const TextFacts& text, Findings& findings) {
  const double share =
      file.hasPlainBackground ? shareOfOtherColorsAround(file.frame, text.box.grown(kPadding), file.background) : 0;
  if (share > 0.3)
    findings.push_back(file.finding(
        "legend_over_data", text.subject.name,
        fmt::format("{} lies over the data, at {}. Move it, or zoom out; post.figure puts legends beside the data.",
                    text.subject.name, boxInWords(text.box)),
        ""));
}

/// Where the camera looks along an axis, the tick labels lie in a band around the data.
void judgeTextOverTicks(const ViewFacts& file, const TextFacts& text, const TextFacts& grid, Findings& findings) {
  const PixelBox shared = text.box.overlap(grid.box.grown(2.5 * grid.fontPixels));
  if (file.isAlongAnAxis && !grid.colors.empty() && shared.width() > 2 * kPadding && shared.height() > 2 * kPadding &&
      !grid.box.holds(text.box))
    findings.push_back(file.finding("text_overlap", text.subject.name,
                                    fmt::format("{} overlaps the tick labels of {}, at {}. Zoom out, or move it.",
                                                text.subject.name, grid.subject.name, boxInWords(shared)),
                                    "", grid.subject.name));
}

} // namespace

Findings judgeAnnotations(const ViewFacts& view) {
  Findings findings;
  for (const TextFacts& text : view.texts) {
    if (std::optional<Finding> needless = text.legend ? judgeNeedForLegend(view, text, *text.legend) : std::nullopt) {
      findings.push_back(std::move(*needless));
    } else if (text.box.area() > 0) {
      judgePlace(view, text, findings);
      judgeCharacters(view, text, findings);
      if (text.box.overlap(view.viewport).area() > 0 && !view.frame.empty())
        judgeContrast(view, text, medianColor(view.frame, text.box), findings);
    }
  }
  if (view.axesGrid && !view.frame.empty()) { // The bottom rows of the frame stand for what is behind its labels.
    judgeContrast(view, *view.axesGrid, medianColor(view.frame, {0, 0, view.viewport.right, kPadding}), findings);
    judgeCharacters(view, *view.axesGrid, findings);
  }
  return findings;
}

Findings judgeSavedAnnotations(const ViewFacts& file) {
  Findings findings = judgeAnnotations(file);
  for (const TextFacts& text : file.texts) {
    if (text.box.area() <= 0)
      continue;
    judgePrintedSize(file, text, findings);
    if (text.legend && !file.frame.empty())
      judgeLegendOverData(file, text, findings);
    else if (!text.legend && file.axesGrid)
      judgeTextOverTicks(file, text, *file.axesGrid, findings);
  }
  if (file.axesGrid && !file.axesGrid->colors.empty())
    judgePrintedSize(file, *file.axesGrid, findings);
  return findings;
}

} // namespace pvmcp
