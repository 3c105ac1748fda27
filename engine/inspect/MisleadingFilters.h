#pragma once

#include "engine/Proxies.h"
#include "history/Finding.h"

namespace pvmcp {

/// Gives a text that is the same for outputs with the same points in the same order.
using FingerprintOfPoints = std::function<std::string(const Port&)>;

/// Finds a filter that gives wrong numbers from its input, and says nothing.
std::optional<Finding> judgeFilter(vtkSMProxy* filter, const FingerprintOfPoints& fingerprint);

} // namespace pvmcp
