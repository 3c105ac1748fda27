#pragma once

#include "engine/python/PythonBridge.h"

namespace pvmcp {

/// From now on, tells the listener (null: no one) what Python does to files, programs and the network.
/// Hold the GIL.
void auditFor(const StepListener* listener);
const StepListener* auditListener();
/// Returns once the listener allows the effect; else raises what stops the step. Hold the GIL.
void awaitConsent(const std::string& effect);

} // namespace pvmcp
