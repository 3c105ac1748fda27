#pragma once

#include "engine/python/PythonBridge.h"

namespace pvmcp {

/// From now on, tells the listener (null: no one) what Python does to files and which programs it starts.
/// Hold the GIL.
void auditFor(const StepListener* listener);
const StepListener* auditListener();

} // namespace pvmcp
