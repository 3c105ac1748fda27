#include "common/Files.h"
#include "findings/Rules.h"
#include "tests/unit/Support.h"

#include <numeric>

namespace pvmcp {
namespace {

using Rules = Strings;

/// A view of 100 × 100 pixels, in which each display is a striped square on black. The nearer is drawn on top.
class FindingsTest : public testing::Test {
protected:
  FindingsTest() {
    view.view = {"View", "view"};
    view.viewport = {0, 0, 100, 100};
    view.camera.position = {0, 0, 100};
    view.displays.reserve(4);
    view.renderWithout = [this](const Displays& hidden) {
      ++renders;
      return drawn(hidden);
    };
  }

  /// A cube with that half side, in the middle of the view.
  DisplayFacts& add(const std::string& name, double half, double z = 0) {
    DisplayFacts& shown =
        view.displays.emplace_back(DisplayFacts{name, {name + " display", name}, "Hide(" + name + ")"});
    shown.id = static_cast<unsigned>(view.displays.size());
    shown.points = shown.cells = 100;
    shown.bounds = {{-half, half, -half, half, z - half, z + half}};
    shown.box = {50 - half, 50 - half, 50 + half, 50 + half};
    shown.depth = {100 - z - half, 100 - z + half};
    return shown;
  }

  DisplayFacts& addColored(const Range& values, const Range& map) {
    DisplayFacts& shown = add("Block", 20);
    shown.array = "T";
    shown.values = values;
    shown.map = {{"T color map", "lut"}, "T", map};
    shown.percentiles = [values] {
      std::vector<double> evenly;
      for (int percent = 0; percent <= 100; ++percent)
        evenly.push_back(values[0] + (values[1] - values[0]) * percent / 100);
      return evenly;
    };
    return shown;
  }

  TextFacts& addText(const std::string& name, const PixelBox& box, const Color& color = {1, 1, 1}) {
    return view.texts.emplace_back(TextFacts{{name, name}, box, {{"Color", color}}, 20});
  }

  Rules judged() {
    view.frame = drawn({});
    findings = judgeAnnotations(view);
    std::vector<DisplayInView> visible;
    for (const DisplayFacts* shown : judgeVisibility(view, covers, findings))
      visible.push_back({&view, shown});
    append(findings, judgeColorMaps(visible));
    Rules rules;
    for (const Finding& finding : findings)
      rules.push_back(finding.code);
    for (const std::string& rule : rules)
      EXPECT_TRUE(contains(readFile(fs::path(PVMCP_DOCS) / "findings.md"), "`" + rule + "`")) << rule;
    return rules;
  }

  ViewFacts view;
  CoverCache covers;
  Findings findings;
  int renders = 0;

private:
  Raster drawn(const Displays& hidden) const {
    Raster frame{100, 100, std::string(30'000, '\0')};
    for (int y = 0; y < 100; ++y)
      for (int x = 0; x < 100; ++x) {
        const DisplayFacts* front = nullptr;
        for (const DisplayFacts& shown : view.displays)
          if (shown.opacity >= 1 && shown.box.holds({1.0 * x, 1.0 * y, 1.0 * x, 1.0 * y}) &&
              std::count(hidden.begin(), hidden.end(), &shown) == 0 && (!front || shown.depth[0] < front->depth[0]))
            front = &shown;
        if (front && front->solidColor != view.background)
          frame.pixels.replace(frame.offsetOf(x, y), 3, 3, static_cast<char>(40 * front->id + 20 * (x % 2)));
      }
    return frame;
  }
};

TEST_F(FindingsTest, PlainlyVisibleDisplayCostsNoRender) {
  add("Box", 20);
  EXPECT_EQ(judged(), Rules{});
  EXPECT_EQ(renders, 0);
}

TEST_F(FindingsTest, TransparentDisplayExplainsTheBlankFrame) {
  add("Box", 20).opacity = 0;
  ASSERT_EQ(judged(), Rules{"no_opacity"});
  EXPECT_TRUE(findings[0].explainsBlankFrame);
  EXPECT_EQ(findings[0].mend, "Box.Opacity = 1");
}

TEST_F(FindingsTest, DisplayInsideAnOpaqueOneIsCovered) {
  add("Shell", 30);
  add("Core", 10);
  ASSERT_EQ(judged(), Rules{"covered"});
  EXPECT_EQ(findings[0].id(), "covered Core display");
  EXPECT_EQ(findings[0].mend, "Shell.Opacity = 0.3");
}

TEST_F(FindingsTest, InputThatCoversItsOutputIsToBeHidden) {
  add("Block", 30);
  add("Clip", 10).replacedInputs = {"Block"};
  ASSERT_EQ(judged(), Rules{"covered"});
  EXPECT_EQ(findings[0].mend, "Hide(Block)");
}

TEST_F(FindingsTest, LinesInsideTheirTubesAreNoFault) {
  add("Lines", 10);
  add("Tubes", 11).replacedInputs = {"Lines"};
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, CoverIsNotRenderedForAgain) {
  add("Shell", 30);
  add("Core", 10);
  judged();
  renders = 0;
  EXPECT_EQ(judged(), Rules{"covered"});
  EXPECT_EQ(renders, 0);
}

TEST_F(FindingsTest, SmallerDisplayInFrontCoversNothing) {
  add("Wall", 30);
  add("Ball", 10, 50);
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, DisplayBesideTheViewIsOutOfView) {
  add("Box", 20).box = {200, 0, 240, 40};
  EXPECT_EQ(judged(), Rules{"out_of_view"});
}

TEST_F(FindingsTest, CloseUpMayLeaveOthersOut) {
  add("Near", 20).box = {-50, 30, 150, 70};
  add("Far", 5, -60).box = {200, 0, 240, 40};
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, DisplayOfAFewPixelsIsTiny) {
  add("Speck", 1);
  EXPECT_EQ(judged(), Rules{"tiny"});
}

TEST_F(FindingsTest, SmallDetailOfALargerDisplayIsNotTiny) {
  add("Field", 30);
  add("Eddy", 2.5, 40);
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, PlaneAlongTheSightIsEdgeOn) {
  add("Slice", 20).normal = Vector{1, 0, 0};
  EXPECT_EQ(judged(), Rules{"edge_on"});
}

TEST_F(FindingsTest, DisplayBeyondALockedRangeIsClipped) {
  add("Box", 20);
  view.camera.lockedClippingRange = Range{1, 2};
  EXPECT_EQ(judged(), Rules{"clipped"});
}

TEST_F(FindingsTest, ViewUpAlongTheSightIsTheOnlyFinding) {
  add("Box", 20).opacity = 0;
  view.camera.viewUp = {0, 0, 1};
  EXPECT_EQ(judged(), Rules{"view_up_along_sight"});
}

TEST_F(FindingsTest, BlackOnBlackHasTheBackgroundColor) {
  add("Box", 20).solidColor = {0, 0, 0};
  EXPECT_EQ(judged(), Rules{"background_color"});
}

TEST_F(FindingsTest, MapFarWiderThanItsValuesIsToBeRescaled) {
  addColored({30, 280}, {0, 1e5});
  ASSERT_EQ(judged(), Rules{"color_range"});
  EXPECT_EQ(findings[0].mend, "lut.RescaleTransferFunction(30, 280)");
}

TEST_F(FindingsTest, MapThatIsNarrowedWithinItsValuesIsMeant) {
  addColored({30, 280}, {100, 160});
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, MapThatIsRoundedOutwardsIsMeant) {
  addColored({30, 280}, {0, 500});
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, MapBeyondNearlyAllValuesIsSaturated) {
  addColored({30, 280}, {279, 281});
  EXPECT_EQ(judged(), Rules{"color_range"});
}

TEST_F(FindingsTest, MapMayBeWideForOtherTimes) {
  addColored({30, 31}, {0, 500}).changesWithTime = true;
  EXPECT_EQ(judged(), Rules{});
}

TEST_F(FindingsTest, MapThatFitsOneTimeIsToTakeInTheOthers) {
  addColored({0, 1}, {0, 1}).valuesByTime = {{0, {0, 1}}, {5, {8, 9}}};
  ASSERT_EQ(judged(), Rules{"color_range"});
  EXPECT_EQ(findings[0].mend, "lut.RescaleTransferFunction(0, 9)");
}

TEST_F(FindingsTest, MapOfAnotherArrayIsTheWrongMap) {
  addColored({30, 280}, {0, 1}).array = "P";
  EXPECT_EQ(judged(), Rules{"wrong_map"});
}

TEST_F(FindingsTest, VolumeIsFaultedOnlyIfClearOrOpaqueThroughout) {
  DisplayFacts& shown = addColored({0, 1}, {0, 1});
  shown.representation = "Volume";
  for (const auto& [opacities, isFault] : {std::pair(Range{0, 0}, true), {Range{0, 1}, false}, {Range{1, 1}, true}}) {
    shown.volume = {opacities, 1};
    EXPECT_EQ(judged(), isFault ? Rules{"volume_opacity"} : Rules{});
  }
}

TEST_F(FindingsTest, TubesAreFaultedOnlyIfTheySwampOrVanish) {
  DisplayFacts& shown = add("Tubes", 20);
  for (const auto& [size, isFault] : {std::pair(1e-4, true), {0.5, false}, {20.0, true}}) {
    shown.marks = {true, {"Tube1", "tube"}, "Radius", size / 2, size, 70, 100};
    EXPECT_EQ(judged(), isFault ? Rules{"mark_size"} : Rules{});
  }
}

TEST_F(FindingsTest, SeedsInAHugeCloudMiss) {
  add("Lines", 20).seeds = {{"Tracer", {"cloud", "cloud"}, 100, 900, 2, {{0, 1, 0, 1, 0, 1}}}};
  EXPECT_EQ(judged(), Rules{"seeds_miss"});
}

TEST_F(FindingsTest, DarkTextOnBlackLacksContrast) {
  addText("Title", {10, 80, 60, 95}, {0.1, 0.1, 0.1});
  EXPECT_EQ(judged(), Rules{"low_contrast"});
}

TEST_F(FindingsTest, TextWiderThanTheViewGetsASmallerFont) {
  addText("Title", {0, 80, 200, 95});
  ASSERT_EQ(judged(), Rules{"text_cut_off"});
  EXPECT_EQ(findings[0].mend, "Title.FontSize = 9");
}

TEST_F(FindingsTest, LaterOfTwoOverlappingTextsIsToMove) {
  addText("First", {0, 80, 40, 95});
  addText("Second", {10, 80, 50, 95});
  ASSERT_EQ(judged(), Rules{"text_overlap"});
  EXPECT_EQ(findings[0].subject, "Second");
}

TEST_F(FindingsTest, LegendThatColorsNothingIsUnused) {
  add("Box", 20);
  addText("the T legend", {80, 0, 95, 40}).legend = TextFacts::Legend{};
  EXPECT_EQ(judged(), Rules{"legend_unused"});
}

TEST(Plot, OfNoSeriesSuggestsAMeasuredOne) {
  EXPECT_EQ(judgePlot({"Line", {"Line display", "d"}, {}, {"arc_length", "T", "U"}}).value_or(Finding()).mend,
            R"(d.SeriesVisibility = ["T"])");
}

TEST(Plot, IsFaultedOnlyIfAnAxisMissesAllValues) {
  const auto withAxis = [](const Range& range) {
    return judgePlot({"Line", {}, {}, {"T"}, {"T"}, {{"Left", range, {"T"}, {1, 5}}}});
  };
  EXPECT_TRUE(withAxis({6, 9}));
  EXPECT_FALSE(withAxis({9, 4}));
}

} // namespace
} // namespace pvmcp
