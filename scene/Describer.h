#pragma once

#include "scene/Change.h"
#include "scene/Patch.h"

namespace pvmcp {

/// What a patch does not tell by itself.
struct DescriptionContext {
  /// The name of the preset that has the colors of these RGBPoints, or "".
  std::function<std::string(const Values&)> presetOf = [](const Values&) { return std::string(); };
  /// What code has assigned to. That tells the chosen values of a new proxy from those that ParaView filled in.
  PropertySet assignments;
};

/// Describes a patch as a list of changes, the most important first.
Changes describeChanges(const Patch& patch, const DescriptionContext& context = {});

} // namespace pvmcp
