#pragma once

#include "common/JsonFields.h"

namespace pvmcp {

/// What a finding is about. docs/findings.md has a row for each.
enum class Rule {
  Unknown,
  // A proxy that a step has changed.
  MissingFile,
  InvalidChoice,
  UnknownArray,
  WrongAssociation,
  ExpressionFailed,
  ScriptFailed,
  OutsideData,
  Empty,
  IdleSetting,
  // A filter that gives wrong numbers from this input.
  UnevenTimeSteps,
  PointsDiffer,
  DisplacedTwice,
  TwoComponents,
  // What cannot be seen.
  NothingShown,
  NoLayout,
  ViewUpAlongSight,
  NoOpacity,
  NoCells,
  Clipped,
  Tiny,
  EdgeOn,
  OutOfView,
  FillsFrame,
  BackgroundColor,
  NotDrawn,
  Covered,
  // Colors, sizes and text.
  WrongMap,
  ColorRange,
  VolumeWithoutArray,
  VolumeOpacity,
  MarkSize,
  SeedsMiss,
  LegendTwice,
  LegendUnused,
  LowContrast,
  TextCutOff,
  TextOverlap,
  NoSeries,
  AxisBesideData,
  InvalidPoints,
  // A saved file.
  TextTooSmall,
  MissingCharacter,
  LegendOverData,
  RangeClips,
  Bitmap,
};
constexpr auto wordsOf(Rule) {
  return std::array{"unknown",
                    "missing_file",
                    "invalid_choice",
                    "unknown_array",
                    "wrong_association",
                    "expression_failed",
                    "script_failed",
                    "outside_data",
                    "empty",
                    "idle_setting",
                    "uneven_time_steps",
                    "points_differ",
                    "displaced_twice",
                    "two_components",
                    "nothing_shown",
                    "no_layout",
                    "view_up_along_sight",
                    "no_opacity",
                    "no_cells",
                    "clipped",
                    "tiny",
                    "edge_on",
                    "out_of_view",
                    "fills_frame",
                    "background_color",
                    "not_drawn",
                    "covered",
                    "wrong_map",
                    "color_range",
                    "volume_without_array",
                    "volume_opacity",
                    "mark_size",
                    "seeds_miss",
                    "legend_twice",
                    "legend_unused",
                    "low_contrast",
                    "text_cut_off",
                    "text_overlap",
                    "no_series",
                    "axis_beside_data",
                    "invalid_points",
                    "text_too_small",
                    "missing_character",
                    "legend_over_data",
                    "range_clips",
                    "bitmap"};
}

/// Something that is wrong with the scene or its picture.
struct Finding {
  Rule rule = Rule::Unknown;
  std::string subject; ///< "Clip1 display".
  std::string text;    ///< With the numbers.
  std::string mend;    ///< Python that mends it, or "".
  /// The rest is not stored or sent.
  std::string cause; ///< The setting at fault. If it changes and the fault stays, the finding is reported again.
  std::string view;
  bool explainsBlankFrame = false;
  bool reportOnlyOnScreenshot = false; ///< An empty view, for one, is no fault until someone takes its picture.
  Strings othersMended;                ///< What `mend` changes, if that is not the subject.

  /// The same for as long as the same fault lasts.
  std::string id() const { return wordFor(rule) + " " + subject; }
  /// The text, and then " Mend: `code`".
  std::string hint() const;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("rule", self.rule);
    visit("subject", self.subject, kAlways);
    visit("text", self.text, kAlways);
    visit("mend", self.mend, kOrNull);
  }
};
using Findings = std::vector<Finding>;

/// One hint for the findings of one rule that differ in their numbers alone, and at most eight in all.
Strings hintsFor(const Findings& findings);

} // namespace pvmcp
