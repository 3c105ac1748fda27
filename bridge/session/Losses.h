#pragma once

#include "bridge/session/Engine.h"

/// The words for what a restore or a rollback could not do.
namespace pvmcp {

/// For a step that may have written files unseen.
std::string untrackedLoss(StepId step, const Strings& untracked);
/// Why a restoration is not done.
std::string explainRefusal(const Restoration& restoration);

} // namespace pvmcp
