#pragma once

#include "engine/python/PythonBridge.h"

namespace pvmcp {

/// From now on, tells the listener (null: no one) what Python does to files, programs and the network.
/// Hold the GIL.
void auditFor(const StepListener* listener);
const StepListener* auditListener();
/// The files that Python has opened for writing since the last call, while there was a listener. Hold the GIL.
std::vector<std::string> takeFilesOpenedForWriting();

/// For the analyst who is asked: "overwrite" or "create".
const char* verbForWriting(const std::filesystem::path& path);

/// Returns once the listener allows the effect; else raises what stops the step. Hold the GIL.
void awaitConsent(const std::string& effect);

/// While it is paused, what this thread does is not the step's. Gives whether it was paused before.
bool pauseAudit(bool pauses);

} // namespace pvmcp
