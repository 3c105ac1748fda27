#pragma once

#include "common/Json.h"

class vtkSMProxy;

namespace pvmcp {

/// Another property whose value keeps one from having any effect.
struct Obstacle {
  std::string property;
  JsonValue remedy; ///< A value for it that would not; null if none is known.
};

/// Reads the rules by which the Properties panel hides or disables a property. Only ParaView 6 can evaluate them
/// without its widgets. A rule that is not understood here counts as met.
std::optional<Obstacle> obstacleTo(vtkSMProxy* proxy, const std::string& property);

} // namespace pvmcp
