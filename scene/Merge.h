#pragma once

#include "common/Text.h"
#include "scene/Patch.h"

/// Reverting a step and applying one are both a three-way merge. The patch's `before` is the common ancestor, its
/// `after` is what the patch wants, and "ours" is the scene as it is now.
namespace pvmcp {

/// Why a step's edits do not fit.
struct MergeConflict {
  ProxyKey proxy = ProxyKey::None;
  std::string property; ///< "" for the proxy as a whole.
  std::string subject;  ///< "Clip1 display".
  std::string text;     ///< "Clip1 display.Opacity has been set to 0.7".
};

struct MergedScene {
  Scene scene;
  /// Each of the patch's edits that the scene lacks, and each side effect, in words. It is exact if there is none.
  Strings deviations;
};

/// Makes a patch's edits to a scene, as Patch::applyTo does. Unlike that, it does not conflict over a camera that has
/// moved, ParaView's lists of proxies, or a color map that other displays use. An edit of something in `setLater`
/// conflicts if it would change the value, except for a camera. The patch may be from another recording; its proxies
/// are then found by their names.
std::variant<MergedScene, std::vector<MergeConflict>> mergeInto(const Scene& ours, const Patch& patch,
                                                                const PropertySet& setLater = {});

/// What someone has set in a patch. A map's points are listed as kMapShape and kMapRange.
PropertySet settingsEditedBy(const Patch& patch);

} // namespace pvmcp
