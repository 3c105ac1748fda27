#include "engine/findings/Visibility.h"

#include "engine/findings/Occlusion.h"
#include "engine/findings/Proportions.h"
#include "engine/findings/Volumes.h"
#include "engine/inspect/Emptiness.h"

#include <vtkCamera.h>
#include <vtkMath.h>
#include <vtkPVDataInformation.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

constexpr std::size_t kFewPixels = 30;
constexpr double kTinySide = 6;
constexpr double kEdgeOnDegrees = 1;
constexpr int kMostDoubts = 8; // For one view at one time, since each costs renders.

using Vector = std::array<double, 3>;

/// Of something that lies in one plane, as its bounds or the slice that it comes from tell.
std::optional<Vector> normalOf(const Shown& thing) {
  Vector flat{};
  for (int axis = 0; axis < 3; ++axis)
    flat[axis] = thing.bounds.GetLength(axis) <= 1e-5 * thing.bounds.GetMaxLength() ? 1 : 0;
  if (const double flatAxes = flat[0] + flat[1] + flat[2]; flatAxes > 0)
    return flatAxes == 1 ? std::optional(flat) : std::nullopt;
  vtkSMProxy* slice = thing.source.proxy;
  const std::vector<vtkSMProxy*> planes = proxiesIn(slice, "CutFunction");
  if (planes.empty() || orEmpty(planes[0]->GetXMLName()) != "Plane" || numbersIn(slice, "ContourValues").size() != 1 ||
      numberIn(slice, "PreserveInputCells") != 0 || thing.bounds != vtkBoundingBox(thing.data->GetBounds()))
    return std::nullopt;
  Vector normal = colorIn(planes[0], "Normal");
  return vtkMath::Normalize(normal.data()) > 0 ? std::optional(normal) : std::nullopt;
}

std::string codeToFrame(const Stage& stage, const Shown& thing) {
  return stage.shown.size() == 1 ? codeFor(stage.view) + ".ResetCamera()"
                                 : codeFor(stage.view) + ".ResetCamera(" + boundsInWords(thing.bounds) + ")";
}

std::string cameraInWords(const Stage& stage) {
  return fmt::format("is at {} and looks at {}", dump(roundedAll(stage.camera->GetPosition(), 3)),
                     dump(roundedAll(stage.camera->GetFocalPoint(), 3)));
}

std::optional<Finding> judgeViewUp(const Stage& stage) {
  Vector sight{};
  Vector side{};
  stage.camera->GetDirectionOfProjection(sight.data());
  vtkMath::Cross(sight.data(), stage.camera->GetViewUp(), side.data());
  if (stage.shown.empty() || vtkMath::Norm(side.data()) > 1e-9)
    return std::nullopt;
  Finding finding =
      findingAbout(stage.view, stage.view, "view up",
                   fmt::format("{} shows nothing: the camera {}, which is along its CameraViewUp, {}.{}", stage.name,
                               cameraInWords(stage), dump(roundedAll(stage.camera->GetViewUp(), 3)),
                               mend(codeToSet(stage.view, "CameraViewUp",
                                              std::abs(sight[2]) < 0.9 ? JsonValue{0, 0, 1} : JsonValue{0, 1, 0}))));
  finding.explainsBlankFrame = true;
  return finding;
}

std::string arrangementOf(const Stage& stage, const Frames& frames) {
  JsonValue parts = frames.stampOf(stage.view).second;
  for (const Shown& thing : stage.shown)
    parts.push_back({thing.display->GetGlobalID(), thing.name, thing.data->GetNumberOfPoints(), thing.data->GetMTime(),
                     boundsInWords(thing.bounds), thing.representation, thing.opacity() >= 1, thing.array(),
                     numberIn(thing.display, "BackfaceRepresentation"),
                     elementsOf(thing.display->GetProperty("BlockSelectors"))});
  return dump(parts);
}

} // namespace

/// One judgement of one view.
class VisibilityJudge::Sitting {
public:
  Sitting(const Stage& stage, Frames& frames, Covers& covers, Findings& findings)
      : stage_(stage), frames_(frames), covers_(covers), findings_(findings) {}

  std::vector<const Shown*> run() {
    const std::size_t first = findings_.size();
    for (const Shown& thing : stage_.shown)
      judgeAlone(thing);
    // The newest first: of two that coincide, it is the one that was meant to be seen.
    for (auto thing = stage_.shown.rbegin(); thing != stage_.shown.rend(); ++thing)
      if (std::count(seen_.begin(), seen_.end(), &*thing) != 0)
        judgeAmongOthers(*thing);
    for (const Shown* thing : outOfView_)
      if (seen_.empty() || isLeftOutByMistake(*thing))
        add(outOfView(*thing));
    for (std::size_t i = first; i < findings_.size(); ++i)
      findings_[i].explainsBlankFrame = seen_.empty() || fillsTheFrame_;
    return seen_;
  }

private:
  void add(Finding finding) { findings_.push_back(std::move(finding)); }

  Finding unseen(const Shown& thing, const std::string& fault, const std::string& reason,
                 const std::string& code) const {
    return findingAbout(thing.display, stage_.view, fault,
                        thing.name + " cannot be seen: " + reason + "." + mend(code));
  }

  void judgeAlone(const Shown& thing) {
    std::optional<Finding> finding = judgeContent(thing);
    if (!finding && !isEmpty(thing.data))
      finding = thing.isVolume() ? judgeVolume(stage_, thing) : judgeProportions(stage_, thing);
    const bool isGone = finding && finding->explainsBlankFrame;
    if (finding)
      add(*finding);
    if (isGone || !thing.bounds.IsValid())
      return;
    if (!stage_.isOnScreen(thing))
      outOfView_.push_back(&thing);
    else if (const std::optional<Finding> fault = judgeViewpoint(thing))
      add(*fault);
    else if (!isInDoubt(thing) || settle(thing))
      seen_.push_back(&thing);
  }

  std::optional<Finding> judgeContent(const Shown& thing) const {
    std::optional<Finding> finding;
    if (thing.opacity() < 0.005)
      finding = unseen(thing, "opacity", fmt::format("its Opacity is {:g}", thing.opacity()),
                       codeToSet(thing.display, "Opacity", 1));
    for (Port port = thing.source; port.proxy && !finding && isEmpty(thing.data); port = inputOf(port.proxy))
      if (const std::string text = explainEmptiness(port.proxy); !text.empty())
        finding = findingAbout(port.proxy, stage_.view, "empty", text);
    if (finding)
      finding->explainsBlankFrame = true;
    return finding;
  }

  std::optional<Finding> judgeViewpoint(const Shown& thing) {
    const double* clipping = stage_.camera->GetClippingRange();
    if (numberIn(stage_.view, "LockBounds") != 0 && (thing.farthest < clipping[0] || thing.nearest > clipping[1]))
      return unseen(thing, "clipped",
                    fmt::format("it is {} from the camera, whose clipping range is locked at {}",
                                rangeInWords(thing.nearest, thing.farthest), rangeInWords(clipping[0], clipping[1])),
                    codeToSet(stage_.view, "LockBounds", 0));
    // Points and glyphs can be drawn larger than their bounds.
    if (const double side = std::max(thing.box.width(), thing.box.height()); side < kTinySide)
      if (const std::optional<std::size_t> pixels = pixelsOf(thing); pixels ? *pixels < kFewPixels : side > 0)
        return unseen(thing, "tiny",
                      fmt::format("it covers {}. Its bounds are {}, and the camera {}",
                                  counted(pixels.value_or(std::lround(thing.box.area())), "pixel"),
                                  boundsInWords(thing.bounds), cameraInWords(stage_)),
                      side > 0 ? codeToFrame(stage_, thing) : codeToSet(thing.display, "PointSize", 10));
    return judgeAngle(thing);
  }

  std::optional<Finding> judgeAngle(const Shown& thing) const {
    const std::optional<Vector> normal = normalOf(thing);
    if (!normal || thing.representation == "Outline" || thing.representation == "Point Gaussian" ||
        thing.representation == "3D Glyphs")
      return std::nullopt;
    Vector centre{};
    Vector sight{};
    thing.bounds.GetCenter(centre.data());
    vtkMath::Subtract(centre.data(), stage_.camera->GetPosition(), sight.data());
    if (stage_.camera->GetParallelProjection())
      stage_.camera->GetDirectionOfProjection(sight.data());
    vtkMath::Normalize(sight.data());
    if (std::abs(vtkMath::Dot(sight.data(), normal->data())) > std::sin(vtkMath::RadiansFromDegrees(kEdgeOnDegrees)))
      return std::nullopt;
    const bool isUpright = std::abs((*normal)[2]) < 0.9;
    const std::string code = fmt::format(
        "{0}.ResetActiveCameraToDirection({1}, {2}); {0}.ResetCamera()", codeFor(stage_.view),
        join({dump(rounded(-(*normal)[0])), dump(rounded(-(*normal)[1])), dump(rounded(-(*normal)[2]))}, ", "),
        isUpright ? "0, 0, 1" : "0, 1, 0");
    return unseen(thing, "edge-on",
                  fmt::format("it is flat, with the normal {}, and seen edge-on. The camera {}",
                              dump(roundedAll(normal->data(), 3)), cameraInWords(stage_)),
                  code);
  }

  bool hasBackgroundColor(const Shown& thing) const {
    return thing.array().empty() && contrastRatio(colorIn(thing.display, "DiffuseColor"), stage_.background) < 1.1;
  }
  bool holdsTheCamera(const Shown& thing) const {
    return thing.bounds.ContainsPoint(stage_.camera->GetPosition()) != 0 && !stage_.camera->GetParallelProjection();
  }

  bool isInDoubt(const Shown& thing) const {
    return !stage_.frame.empty() &&
           (hasBackgroundColor(thing) || holdsTheCamera(thing) || thing.data->GetNumberOfCells() == 0 ||
            countEdges(stage_.frame, thing.box, stage_.overlays()) < kFewPixels);
  }

  bool mayProbe() {
    return !stage_.frame.empty() && numberIn(stage_.view, "EnableOSPRay") == 0 && doubts_++ < kMostDoubts;
  }

  /// How many would change without it.
  std::optional<std::size_t> pixelsOf(const Shown& thing) {
    if (pixels_.count(&thing) == 0 && mayProbe())
      pixels_[&thing] = countDifferences(stage_.frame, frames_.drawAside(stage_.view, {thing.display}));
    return pixels_.count(&thing) != 0 ? std::optional(pixels_[&thing]) : std::nullopt;
  }

  /// Gives whether it stays among those that may be seen.
  bool settle(const Shown& thing) {
    const std::optional<std::size_t> pixels = pixelsOf(thing);
    if (pixels && static_cast<double>(*pixels) > 0.9 * stage_.viewport.area() && flatShare(stage_.frame) > 0.97 &&
        !std::exchange(fillsTheFrame_, true))
      add(findingAbout(
          thing.display, stage_.view, "fills",
          fmt::format(
              "{} fills the frame with one flat color: the camera is {} it. Its bounds are {}, and the camera {}.{}",
              thing.name, holdsTheCamera(thing) ? "inside" : "close to", boundsInWords(thing.bounds),
              cameraInWords(stage_), mend(codeToFrame(stage_, thing)))));
    if (!pixels || *pixels >= kFewPixels / 3)
      return true;
    if (thing.data->GetNumberOfCells() == 0)
      add(unseen(thing, "no cells",
                 fmt::format("it has {} but no cells, and only cells are drawn",
                             counted(thing.data->GetNumberOfPoints(), "point")),
                 codeToSet(thing.display, "Representation", "Point Gaussian")));
    else if (!possibleCovers(stage_, thing, everything()).empty())
      return true;
    else if (hasBackgroundColor(thing) && !holdsTheCamera(thing))
      add(unseen(thing, "color", "it has the color of the background, " + colorInWords(stage_.background),
                 codeFor(thing.display) +
                     ".AmbientColor = " + codeToSet(thing.display, "DiffuseColor", colorAgainst(stage_.background))));
    else if (stage_.viewport.holds(thing.box))
      add(unseen(thing, "undrawn",
                 fmt::format("it is in view, but as {} with the Opacity {:g} it changes {}", thing.representation,
                             thing.opacity(), counted(*pixels, "pixel")),
                 thing.opacity() < 1 ? codeToSet(thing.display, "Opacity", 1)
                                     : codeToSet(thing.display, "Representation", "Wireframe")));
    else
      outOfView_.push_back(&thing); // The camera looks between its parts.
    return false;
  }

  std::vector<const Shown*> everything() const {
    std::vector<const Shown*> things;
    for (const Shown& thing : stage_.shown)
      things.push_back(&thing);
    return things;
  }

  void judgeAmongOthers(const Shown& thing) {
    const std::vector<const Shown*> covers = possibleCovers(stage_, thing, seen_);
    if (!covers.empty() && covers_.verdicts.count(thing.display) == 0 && mayProbe())
      covers_.verdicts[thing.display] = judgeCovers(stage_, thing, covers, frames_);
    if (const std::optional<Finding>* verdict = findIn(covers_.verdicts, thing.display); verdict && *verdict) {
      add(**verdict);
      seen_.erase(std::find(seen_.begin(), seen_.end(), &thing));
    }
  }

  /// A close-up leaves things out on purpose.
  bool isLeftOutByMistake(const Shown& thing) const {
    return std::all_of(seen_.begin(), seen_.end(), [&](const Shown* other) {
      return stage_.viewport.grown(0.05 * stage_.viewport.height()).overlap(other->box).height() >=
                 other->box.height() &&
             !other->bounds.Intersects(thing.bounds);
    });
  }

  Finding outOfView(const Shown& thing) const {
    return unseen(thing, "out of view",
                  fmt::format("{}. Its bounds are {}, and the camera {}",
                              holdsTheCamera(thing) ? "the camera is inside it, and sees none of it"
                                                    : "it is outside the camera's view",
                              boundsInWords(thing.bounds), cameraInWords(stage_)),
                  codeFor(stage_.view) + ".ResetCamera()");
  }

  const Stage& stage_;
  Frames& frames_;
  Covers& covers_;
  Findings& findings_;
  std::vector<const Shown*> seen_;
  std::vector<const Shown*> outOfView_;
  std::map<const Shown*, std::size_t> pixels_;
  int doubts_ = 0;
  bool fillsTheFrame_ = false;
};

std::vector<const Shown*> VisibilityJudge::judge(const Stage& stage, Findings& findings) {
  if (std::optional<Finding> finding = judgeViewUp(stage)) {
    findings.push_back(std::move(*finding));
    return {};
  }
  Covers& covers = covers_.find(stage.view) ? *covers_.find(stage.view) : covers_.add(stage.view);
  if (std::string arrangement = arrangementOf(stage, frames_); arrangement != covers.arrangement)
    covers = {std::move(arrangement)};
  return Sitting(stage, frames_, covers, findings).run();
}

} // namespace pvmcp
