#pragma once

#include "scene/Change.h"
#include "scene/Patch.h"

#include <set>

namespace pvmcp {

/// Properties, by proxy and name, to which code has given a value.
using Assignments = std::set<std::pair<ProxyKey, std::string>>;

/// What a patch does not tell by itself.
struct Background {
  /// The name of the preset that has the colors of these RGBPoints, or "".
  std::function<std::string(const Values&)> presetOf = [](const Values&) { return std::string(); };
  /// They tell the values that were chosen for a new proxy from those that ParaView filled in.
  Assignments assignments;
};

/// The most telling first.
Changes describeChanges(const Patch& patch, const Background& background = {});

} // namespace pvmcp
