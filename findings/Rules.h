#pragma once

#include "findings/Facts.h"

/// The rules that judge a picture. docs/findings.md lists them, with their thresholds.
namespace pvmcp {

/// Whether each display, by its id, is covered by others. It holds until the camera or a shape changes.
using CoverCache = std::map<unsigned, std::optional<Finding>>;

/// Adds a finding for each display that is shown but cannot be seen, and gives those that can be seen.
/// If cheap checks suggest that a display is hidden, the view is rendered again without it and compared.
Displays judgeVisibility(const ViewFacts& view, CoverCache& covers, Findings& findings);

/// The opaque surfaces among `others` that could together hide a display, going by their bounds. None if they cannot.
Displays possibleCovers(const ViewFacts& view, const DisplayFacts& shown, const Displays& others);
/// Finds out whether they do. It takes one to three renders.
std::optional<Finding> judgeCovers(const ViewFacts& view, const DisplayFacts& shown, const Displays& covers);

/// A volume without an array, or one that its opacity map leaves clear or opaque throughout.
std::optional<Finding> judgeVolume(const ViewFacts& view, const DisplayFacts& shown);
/// Glyphs or tubes that swamp their data or vanish, and stream seeds that mostly miss it.
std::optional<Finding> judgeProportions(const ViewFacts& view, const DisplayFacts& shown);

/// Legends that explain nothing or are there twice, and text that is too pale, cut off, or on top of other text.
Findings judgeAnnotations(const ViewFacts& view);

/// Whether the rule is one of those.
inline bool isAboutText(const std::string& rule) {
  return rule == "legend_twice" || rule == "legend_unused" || rule == "low_contrast" || rule == "text_cut_off" ||
         rule == "text_overlap" || rule == "missing_character";
}
/// The same for a saved file, whose pixels are the view's `frame`. A file is also held to what print needs.
Findings judgeSavedAnnotations(const ViewFacts& file);

struct DisplayInView {
  const ViewFacts* view;
  const DisplayFacts* shown;
};
/// Compares each color map's range with the values that it colors, in all views.
Findings judgeColorMaps(const std::vector<DisplayInView>& visible);

/// For a saved figure: a map that outliers wash out, or whose range cuts off much of the data.
Findings judgeSavedColorMaps(const ViewFacts& view);

/// A plot of no series, or one whose axes have been set beside its data.
std::optional<Finding> judgePlot(const PlotFacts& plot);

} // namespace pvmcp
