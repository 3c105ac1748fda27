#include "findings/Rules.h"

#include <cmath>
#include <numeric>

namespace pvmcp {
namespace {

constexpr std::size_t kFewPixels = 30;
constexpr double kTinySide = 6;
constexpr double kSineOfOneDegree = 0.01745;
constexpr int kMostRenderChecks = 8; // For one view in one judgement, since each costs a render or more.

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector directionTo(const Vector& to, const Vector& from = {}) {
  const Vector step{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  const double length = std::sqrt(dot(step, step));
  return length > 0 ? Vector{step[0] / length, step[1] / length, step[2] / length} : step;
}

std::string cameraInWords(const CameraFacts& camera) {
  return fmt::format("is at {} and looks at {}", vectorInWords(camera.position), vectorInWords(camera.focalPoint));
}

std::optional<Finding> judgeViewUp(const ViewFacts& view) {
  const Vector sight = directionTo(view.camera.focalPoint, view.camera.position);
  const Vector& up = view.camera.viewUp;
  const double side = std::hypot(sight[1] * up[2] - sight[2] * up[1], sight[2] * up[0] - sight[0] * up[2],
                                 sight[0] * up[1] - sight[1] * up[0]);
  if (view.displays.empty() || side > 1e-9 || view.camera.focalPoint == view.camera.position)
    return std::nullopt;
  Finding finding =
      view.finding("view_up_along_sight", view.view.name,
                   fmt::format("{} shows nothing: the camera {}, which is along its CameraViewUp, {}.", view.view.name,
                               cameraInWords(view.camera), vectorInWords(up)),
                   view.view.set("CameraViewUp", std::abs(sight[2]) < 0.9 ? JsonValue{0, 0, 1} : JsonValue{0, 1, 0}));
  finding.explainsBlankFrame = true;
  return finding;
}

/// Checks each display of one view: first alone, then against those that may cover it.
class ViewVisibilityCheck {
public:
  ViewVisibilityCheck(const ViewFacts& view, CoverCache& covers) : view_(view), covers_(covers) {}

  Displays run(Findings& all) {
    for (const DisplayFacts& shown : view_.displays)
      checkWithoutOcclusion(shown);
    // Of two displays that coincide, the newer is the one that was meant to be seen.
    for (auto shown = view_.displays.rbegin(); shown != view_.displays.rend(); ++shown)
      if (holds(visible_, &*shown))
        checkCovers(*shown);
    for (const DisplayFacts* shown : outOfView_)
      if (!isCloseUpOfOthers(*shown))
        add(outOfView(*shown));
    for (Finding& finding : findings_)
      finding.explainsBlankFrame = visible_.empty() || isFrameFilled_;
    append(all, findings_);
    return visible_;
  }

private:
  void add(Finding finding) { findings_.push_back(std::move(finding)); }

  Finding cannotBeSeen(const std::string& rule, const DisplayFacts& shown, const std::string& reason,
                       std::string mend) const {
    return view_.finding(rule, shown.display.name, shown.name + " cannot be seen: " + reason + ".", std::move(mend));
  }

  std::string placeInWords(const DisplayFacts& shown) const {
    return fmt::format("Its bounds are {}, and the camera {}", shown.bounds.words(), cameraInWords(view_.camera));
  }

  std::string codeToFrame(const DisplayFacts& shown) const {
    return view_.view.code + ".ResetCamera(" + (view_.displays.size() == 1 ? "" : shown.bounds.words()) + ")";
  }

  /// Files the display under `visible_` or `outOfView_`, or adds the finding that explains why it is in neither.
  void checkWithoutOcclusion(const DisplayFacts& shown) {
    if (!drawsAnything(shown) || !shown.bounds.isValid())
      return;
    if (!view_.isOnScreen(shown))
      outOfView_.push_back(&shown);
    else if (const std::optional<Finding> fault = judgeViewpoint(shown))
      add(*fault);
    else if (!mayBeInvisible(shown) || checkByRendering(shown))
      visible_.push_back(&shown);
  }

  /// Adds what is wrong with the display wherever the camera is.
  bool drawsAnything(const DisplayFacts& shown) {
    if (shown.opacity < 0.005) {
      add(cannotBeSeen("no_opacity", shown, fmt::format("its Opacity is {:g}", shown.opacity),
                       shown.display.set("Opacity", 1)));
      return false;
    }
    if (shown.whyEmpty)
      add(*shown.whyEmpty);
    if (shown.isEmpty)
      return false;
    const std::optional<Finding> finding =
        shown.isVolume() ? judgeVolume(view_, shown) : judgeProportions(view_, shown);
    if (finding)
      add(*finding);
    return !finding || !finding->explainsBlankFrame;
  }

  /// A small thing in front of a large one, such as a marker or a closed streamline, is meant to be small.
  bool isDetail(const DisplayFacts& shown) const {
    return shown.box.width() + shown.box.height() > 2 && anyOf(view_.displays, [&](const DisplayFacts& other) {
             return std::min(other.box.width(), other.box.height()) > kTinySide && other.box.holds(shown.box);
           });
  }

  std::optional<Finding> judgeViewpoint(const DisplayFacts& shown) {
    if (const std::optional<Range>& clipping = view_.camera.lockedClippingRange;
        clipping && (shown.depth[1] < (*clipping)[0] || shown.depth[0] > (*clipping)[1]))
      return cannotBeSeen("clipped", shown,
                          fmt::format("it is {} from the camera, whose clipping range is locked at {}",
                                      rangeInWords(shown.depth), rangeInWords(*clipping)),
                          view_.view.set("LockBounds", 0));
    // Points and glyphs can be drawn larger than their bounds, so a render has the last word.
    if (const double side = std::max(shown.box.width(), shown.box.height()); side < kTinySide && !isDetail(shown))
      if (const std::optional<std::size_t> pixels = countPixelsOf(shown); pixels ? *pixels < kFewPixels : side > 0)
        return cannotBeSeen("tiny", shown,
                            fmt::format("it covers {}. {}",
                                        counted(pixels.value_or(std::lround(shown.box.area())), "pixel"),
                                        placeInWords(shown)),
                            side > 0 ? codeToFrame(shown) : shown.display.set("PointSize", 10));
    return judgeEdgeOn(shown);
  }

  std::optional<Finding> judgeEdgeOn(const DisplayFacts& shown) const {
    const CameraFacts& camera = view_.camera;
    const Vector sight = directionTo(camera.isParallel ? camera.focalPoint : shown.bounds.center(), camera.position);
    const bool showsFromTheSide = shown.representation == "Outline" || shown.representation == "Point Gaussian" ||
                                  shown.representation == "3D Glyphs";
    if (!shown.normal || showsFromTheSide || std::abs(dot(sight, *shown.normal)) > kSineOfOneDegree)
      return std::nullopt;
    const auto [x, y, z] = *shown.normal;
    return cannotBeSeen("edge_on", shown,
                        fmt::format("it is flat, with the normal {}, and seen edge-on. The camera {}",
                                    vectorInWords(*shown.normal), cameraInWords(camera)),
                        fmt::format("{0}.ResetActiveCameraToDirection({1}, {2}, {3}, {4}); {0}.ResetCamera()",
                                    view_.view.code, dump(rounded(-x)), dump(rounded(-y)), dump(rounded(-z)),
                                    std::abs(z) < 0.9 ? "0, 0, 1" : "0, 1, 0"));
  }

  bool hasBackgroundColor(const DisplayFacts& shown) const {
    return shown.array.empty() && contrastRatio(shown.solidColor, view_.background) < 1.1;
  }
  bool containsCamera(const DisplayFacts& shown) const {
    return !view_.camera.isParallel && shown.bounds.contains(view_.camera.position);
  }

  /// The cheap checks. A box of the frame with hardly any edges in it looks like background.
  bool mayBeInvisible(const DisplayFacts& shown) const {
    return !view_.frame.empty() && (hasBackgroundColor(shown) || containsCamera(shown) || shown.cells == 0 ||
                                    countEdges(view_.frame, shown.box, view_.overlays()) < kFewPixels);
  }

  /// Uses up one of the checks that this view may have.
  bool spendRenderBudget() { return view_.renderWithout && renderChecks_++ < kMostRenderChecks; }

  /// The pixels that change when the display is hidden. Nothing if no render can be spent on it.
  std::optional<std::size_t> countPixelsOf(const DisplayFacts& shown) {
    if (pixels_.count(&shown) == 0 && spendRenderBudget())
      pixels_[&shown] = countDifferences(view_.frame, view_.renderWithout({&shown}));
    return pixels_.count(&shown) != 0 ? std::optional(pixels_[&shown]) : std::nullopt;
  }

  /// Gives false if the display changes hardly any pixels, and no other display can be the reason.
  bool checkByRendering(const DisplayFacts& shown) {
    const std::optional<std::size_t> pixels = countPixelsOf(shown);
    if (pixels && static_cast<double>(*pixels) > 0.9 * view_.viewport.area() && flatShare(view_.frame) > 0.97 &&
        !std::exchange(isFrameFilled_, true))
      add(view_.finding("fills_frame", shown.display.name,
                        fmt::format("{} fills the frame with one flat color: the camera is {} it. {}.", shown.name,
                                    containsCamera(shown) ? "inside" : "close to", placeInWords(shown)),
                        codeToFrame(shown)));
    if (!pixels || *pixels >= kFewPixels / 3)
      return true;
    if (shown.cells == 0)
      add(cannotBeSeen("no_cells", shown,
                       fmt::format("it has {} but no cells, and only cells are drawn", counted(shown.points, "point")),
                       shown.display.set("Representation", "Point Gaussian")));
    else if (!possibleCovers(view_, shown, allDisplays()).empty())
      return true; // `checkCovers` decides.
    else if (hasBackgroundColor(shown) && !containsCamera(shown))
      add(cannotBeSeen("background_color", shown,
                       "it has the color of the background, " + colorInWords(view_.background),
                       shown.display.code +
                           ".AmbientColor = " + shown.display.set("DiffuseColor", blackOrWhiteOn(view_.background))));
    else if (view_.viewport.holds(shown.box))
      add(cannotBeSeen("not_drawn", shown,
                       fmt::format("it is in view, but as {} with the Opacity {:g} it changes {}", shown.representation,
                                   shown.opacity, counted(*pixels, "pixel")),
                       shown.opacity < 1 ? shown.display.set("Opacity", 1)
                                         : shown.display.set("Representation", "Wireframe")));
    else
      outOfView_.push_back(&shown); // Its bounds are on screen, but the camera looks between its parts.
    return false;
  }

  Displays allDisplays() const {
    Displays all;
    for (const DisplayFacts& shown : view_.displays)
      all.push_back(&shown);
    return all;
  }

  void checkCovers(const DisplayFacts& shown) {
    const Displays covers = possibleCovers(view_, shown, visible_);
    if (!covers.empty() && covers_.count(shown.id) == 0 && spendRenderBudget())
      covers_[shown.id] = judgeCovers(view_, shown, covers);
    if (const std::optional<Finding> covered = covers_.count(shown.id) != 0 ? covers_.at(shown.id) : std::nullopt) {
      add(*covered);
      visible_.erase(std::find(visible_.begin(), visible_.end(), &shown));
    }
  }

  /// A display is out of view on purpose if the camera has zoomed into another, or into one that touches it.
  bool isCloseUpOfOthers(const DisplayFacts& shown) const {
    return anyOf(visible_, [&](const DisplayFacts* other) {
      const PixelBox screen = view_.viewport.grown(0.05 * view_.viewport.height());
      return !screen.holds(other->box) || other->bounds.intersects(shown.bounds);
    });
  }

  Finding outOfView(const DisplayFacts& shown) const {
    const std::string reason =
        containsCamera(shown) ? "the camera is inside it, and sees none of it" : "it is outside the camera's view";
    return cannotBeSeen("out_of_view", shown, reason + ". " + placeInWords(shown), view_.view.code + ".ResetCamera()");
  }

  const ViewFacts& view_;
  CoverCache& covers_;
  Findings findings_;
  Displays visible_;
  Displays outOfView_;
  std::map<const DisplayFacts*, std::size_t> pixels_;
  int renderChecks_ = 0;
  bool isFrameFilled_ = false;
};

} // namespace

Displays judgeVisibility(const ViewFacts& view, CoverCache& covers, Findings& findings) {
  if (std::optional<Finding> finding = judgeViewUp(view)) {
    findings.push_back(std::move(*finding));
    return {};
  }
  return ViewVisibilityCheck(view, covers).run(findings);
}

} // namespace pvmcp
