#include "engine/findings/Occlusion.h"

#include <vtkPVXMLElement.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

constexpr double kSeenShare = 0.02;
constexpr double kSeenShareOfAPart = 0.75;
constexpr double kFewestPixelsToJudge = 30;

bool isOpaqueSurface(const Shown& thing) {
  return thing.opacity() >= 1 && (startsWith(thing.representation, "Surface") || thing.representation == "Slice");
}

bool encloses(const Shown& outer, const Shown& inner) {
  vtkBoundingBox bounds = outer.bounds;
  bounds.Inflate(1e-4 * bounds.GetDiagonalLength());
  return bounds.Contains(inner.bounds) != 0;
}

/// Whether ParaView's own Apply button would have hidden the input on the way from one to the other.
bool replaces(const Shown& thing, const Shown& ancestor) {
  for (vtkSMProxy* filter = thing.source.proxy; inputOf(filter).proxy; filter = inputOf(filter).proxy) {
    vtkPVXMLElement* hint = filter->GetHints() ? filter->GetHints()->FindNestedElementByName("Visibility") : nullptr;
    if (hint && orEmpty(hint->GetAttribute("replace_input")) == "0")
      return false;
    if (inputOf(filter).proxy == ancestor.source.proxy)
      return true;
  }
  return false;
}

} // namespace

std::vector<const Shown*> possibleCovers(const Stage& stage, const Shown& thing,
                                         const std::vector<const Shown*>& others) {
  const PixelBox box = thing.box.overlap(stage.viewport);
  std::vector<const Shown*> covers;
  PixelBox covered;
  for (const Shown* other : others) {
    // To be hidden by what was made of it, as lines are by their tubes, costs the picture nothing.
    if (other == &thing || (replaces(*other, thing) && encloses(*other, thing)) ||
        (replaces(thing, *other) && encloses(thing, *other) && !encloses(*other, thing)))
      continue;
    if (isOpaqueSurface(*other) && other->box.overlap(box).isValid() &&
        other->nearest <= thing.nearest + 0.25 * (thing.farthest - thing.nearest) + 1e-6 * std::abs(thing.nearest)) {
      covers.push_back(other);
      covered = covered.joined(other->box);
    }
  }
  const bool isPossible =
      thing.representation != "Outline" && covered.grown(2 + 0.05 * std::max(box.width(), box.height())).holds(box);
  return isPossible ? covers : std::vector<const Shown*>();
}

std::optional<Finding> judgeCovers(const Stage& stage, const Shown& thing, const std::vector<const Shown*>& covers,
                                   Frames& frames) {
  const auto find = [&](auto isMeant) {
    const auto found = std::find_if(covers.begin(), covers.end(), [&](const Shown* cover) { return isMeant(*cover); });
    return found == covers.end() ? nullptr : *found;
  };
  const Shown* input = find([&](const Shown& cover) { return replaces(thing, cover) && encloses(cover, thing); });
  const auto seen = static_cast<double>(countDifferences(stage.frame, frames.drawAside(stage.view, {thing.display})));
  if (!input && seen > kSeenShare * thing.box.overlap(stage.viewport).area())
    return std::nullopt;

  const Shown* shell = input ? input : find([&](const Shown& cover) { return encloses(cover, thing); });
  std::vector<vtkSMProxy*> hidden;
  hidden.reserve(covers.size() + 1);
  for (const Shown* cover : covers)
    hidden.push_back(cover->display);
  const Raster alone = frames.drawAside(stage.view, hidden);
  hidden.push_back(thing.display);
  const Raster bare = frames.drawAside(stage.view, hidden);
  const auto own = static_cast<double>(countDifferences(alone, bare));
  // A part of a surface shows through it here and there, and is no better off for that.
  const bool isPart =
      input && isOpaqueSurface(thing) && covers.size() == 1 && own > 0.1 * thing.box.overlap(stage.viewport).area();
  if (own < kFewestPixelsToJudge || seen > (isPart ? kSeenShareOfAPart : kSeenShare) * own)
    return std::nullopt;

  Strings names;
  Strings remedies;
  for (const Shown* cover : shell && (input || covers.size() == 1) ? std::vector{shell} : covers) {
    names.push_back(cover->name);
    remedies.push_back(cover == input ? "Hide(" + codeFor(cover->source.proxy) + viewArgument(stage.view) + ")"
                                      : codeToSet(cover->display, "Opacity", 0.3));
  }
  const bool isOnTop = !input && static_cast<double>(countDifferences(alone, bare, alone, stage.frame)) < 0.1 * own;
  return findingAbout(thing.display, stage.view, "covered",
                      fmt::format("{} cannot be seen: it {} {}, which {}, so that {:.0f} of its {:.0f} pixels show.{}",
                                  thing.name,
                                  isOnTop ? "has the colors of"
                                  : shell ? "is inside"
                                          : "is behind",
                                  listed(names, 4),
                                  names.size() == 1 ? "is shown as an opaque surface" : "are shown as opaque surfaces",
                                  seen, own, mend(join(remedies, "; "))));
}

} // namespace pvmcp
