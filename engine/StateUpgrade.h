#pragma once

#include "common/Text.h"
#include "history/State.h"

namespace pvmcp {

struct UpgradedState {
  StatePtr state;
  Strings lost; ///< What this ParaView lacks.
  bool isFromAnotherVersion = false;
};

/// Fits a state to this ParaView. It is the one place that knows of states from other versions, hosts and releases.
UpgradedState upgradeState(const State& recorded, bool hasWindow);

} // namespace pvmcp
