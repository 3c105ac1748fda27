#pragma once

#include "common/Text.h"
#include "scene/Patch.h"

namespace pvmcp {

/// Why a step's edits do not fit, as a person would tell it.
struct Clash {
  std::string subject;  ///< "Clip1 display".
  std::string property; ///< As Python names it; "" for the proxy as a whole.
  std::string text;
};

/// Makes a patch's edits to a scene, as Patch::applyTo does, but lets pass what is no one's work: cameras that have
/// moved since, the lists in which ParaView keeps track of its proxies, a color map that others have taken up. The
/// patch may be from another recording; its proxies are then found by their names.
std::variant<Scene, std::vector<Clash>> mergeInto(const Scene& scene, const Patch& patch);

/// The Python that the proxies of a scene would run, unless `known` has the same: "ProgrammableFilter1.Script: …".
Strings codeIn(const Scene& scene, const Scene& known);

} // namespace pvmcp
