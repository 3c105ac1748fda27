#include "engine/findings/Annotations.h"

#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

constexpr double kLeastContrast = 2;
constexpr double kSlack = 3; // Pixels, for the padding in a text's box.

vtkSMProxy* mapOf(vtkSMProxy* proxy) {
  const std::vector<vtkSMProxy*> maps = proxiesIn(proxy, "LookupTable");
  return maps.empty() ? nullptr : maps[0];
}

std::string codeToHide(const Stage& stage, const Lettering& legend) {
  const std::vector<vtkSMProxy*> all = proxiesIn(stage.view, "Representations");
  const bool isFirstOfItsMap = legend.proxy == *std::find_if(all.begin(), all.end(), [&](vtkSMProxy* other) {
                                 return !inputOf(other).proxy && mapOf(other) == mapOf(legend.proxy);
                               });
  return isFirstOfItsMap && !codeFor(mapOf(legend.proxy)).empty()
             ? codeToSet(legend.proxy, "Visibility", 0)
             : fmt::format("{}.Representations[{}].Visibility = 0", codeFor(stage.view),
                           std::find(all.begin(), all.end(), legend.proxy) - all.begin());
}

std::optional<Finding> judgeLegend(const Stage& stage, const Lettering& legend) {
  vtkSMProxy* map = mapOf(legend.proxy);
  for (const Lettering* other = stage.lettering.data(); other != &legend; ++other)
    if (other->isLegend && arrayOfMap(mapOf(other->proxy)) == arrayOfMap(map) &&
        numbersIn(mapOf(other->proxy), "RGBPoints") == numbersIn(map, "RGBPoints"))
      return findingAbout(legend.proxy, stage.view, "twice",
                          fmt::format("{} has two legends for {}, with the same colors and range.{}", stage.name,
                                      arrayOfMap(map), mend(codeToHide(stage, legend))));
  // A view of its own is one way to give several views one legend.
  const auto usesIt = [&](const Shown& thing) { return mapOf(thing.display) == map && !thing.array().empty(); };
  if (std::any_of(stage.shown.begin(), stage.shown.end(), usesIt) ||
      (stage.shown.empty() && registered(ProxyKind::View).size() > 1))
    return std::nullopt;
  return findingAbout(legend.proxy, stage.view, "unused",
                      fmt::format("{} is still shown, but nothing in {} is colored by it.{}", legend.name, stage.name,
                                  mend(codeToHide(stage, legend))));
}

void judgeContrast(const Stage& stage, const Lettering& letters, const std::vector<const char*>& colors,
                   Findings& findings) {
  const Color behind = medianColor(stage.frame, letters.box);
  Strings remedies;
  Color worst{};
  double ratio = kLeastContrast;
  for (const char* property : colors)
    if (const Color color = colorIn(letters.proxy, property); contrastRatio(color, behind) < kLeastContrast) {
      remedies.push_back(codeToSet(letters.proxy, property, colorAgainst(behind)));
      ratio = contrastRatio(worst = color, behind);
    }
  if (!remedies.empty())
    findings.push_back(
        findingAbout(letters.proxy, stage.view, "contrast " + colorInWords(worst),
                     fmt::format("{} has too little contrast to be read: {} on {} is {:.1f} to 1.{}", letters.name,
                                 colorInWords(worst), colorInWords(behind), ratio, mend(join(remedies, "; ")))));
}

/// Moves it to a corner where it touches no other.
std::string codeToMove(const Stage& stage, const Lettering& letters) {
  const double left = stage.viewport.right - letters.box.width();
  const double bottom = stage.viewport.top - letters.box.height();
  for (const auto& [corner, x, y] : {std::tuple("Upper Right Corner", left, bottom),
                                     {"Lower Right Corner", left, 0.0},
                                     {"Upper Left Corner", 0.0, bottom}}) {
    const PixelBox there{x, y, x + letters.box.width(), y + letters.box.height()};
    if (std::none_of(stage.lettering.begin(), stage.lettering.end(),
                     [&](const Lettering& other) { return &other != &letters && other.box.overlap(there).isValid(); }))
      return codeToSet(letters.proxy, "WindowLocation", corner);
  }
  return codeToSet(letters.proxy, "WindowLocation", "Lower Left Corner");
}

std::string codeToFit(const Stage& stage, const Lettering& letters) {
  const double scale =
      0.9 * std::min(stage.viewport.width() / letters.box.width(), stage.viewport.height() / letters.box.height());
  if (scale >= 0.9)
    return codeToMove(stage, letters);
  const char* size = letters.isLegend ? "TitleFontSize" : "FontSize";
  return codeToSet(letters.proxy, size, std::max(1, static_cast<int>(scale * numberIn(letters.proxy, size)))) +
         (letters.isLegend ? "; " + codeToSet(letters.proxy, "ScalarBarLength",
                                              std::min(0.5, numberIn(letters.proxy, "ScalarBarLength")))
                           : "");
}

std::string placeInWords(const PixelBox& box) {
  return fmt::format("x {:.0f} to {:.0f}, y {:.0f} to {:.0f}", box.left, box.right, box.bottom, box.top);
}

void judgePlace(const Stage& stage, const Lettering& letters, Findings& findings) {
  if (!stage.viewport.grown(kSlack).holds(letters.box))
    findings.push_back(
        findingAbout(letters.proxy, stage.view, "cut off",
                     fmt::format("{} is cut off: it takes {}, and {} has {:.0f} × {:.0f} pixels.{}", letters.name,
                                 placeInWords(letters.box), stage.name, stage.viewport.width(), stage.viewport.height(),
                                 mend(codeToFit(stage, letters)))));
  for (const Lettering* other = stage.lettering.data(); other != &letters; ++other)
    if (const PixelBox shared = other->box.overlap(letters.box);
        other->box.isValid() && shared.width() > 2 * kSlack && shared.height() > 2 * kSlack)
      findings.push_back(findingAbout(letters.proxy, stage.view, "overlaps " + other->name,
                                      fmt::format("{} overlaps {}, at {}.{}", letters.name, other->name,
                                                  placeInWords(shared), mend(codeToMove(stage, letters)))));
}

} // namespace

void judgeAnnotations(const Stage& stage, Findings& findings) {
  for (const Lettering& letters : stage.lettering) {
    if (std::optional<Finding> needless = letters.isLegend ? judgeLegend(stage, letters) : std::nullopt) {
      findings.push_back(std::move(*needless));
    } else if (letters.box.area() > 0) {
      judgePlace(stage, letters, findings);
      std::vector<const char*> colors{letters.isLegend ? "LabelColor" : "Color"};
      if (letters.isLegend && !textIn(letters.proxy, "Title").empty())
        colors.push_back("TitleColor");
      if (letters.box.overlap(stage.viewport).area() > 0)
        judgeContrast(stage, letters, colors, findings);
    }
  }
  for (vtkSMProxy* axes : proxiesIn(stage.view, "AxesGrid"))
    if (numberIn(axes, "Visibility") != 0 && !stage.frame.empty())
      judgeContrast(stage, {axes, "the axes grid of " + stage.name, {0, 0, stage.viewport.right, kSlack}},
                    {"XLabelColor", "YLabelColor", "ZLabelColor", "XTitleColor", "YTitleColor", "ZTitleColor"},
                    findings);
}

} // namespace pvmcp
