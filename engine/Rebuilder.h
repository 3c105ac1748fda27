#pragma once

#include "bridge/Engine.h"
#include "engine/Host.h"

namespace pvmcp {

class Tracker;

/// Turns the live scene into `target` in place: what is already right is not touched, so its filters do not
/// run again. The result is captured and compared; on a mismatch it goes back, unless `acceptInexact`.
Restoration rebuild(Tracker& tracker, Host& host, const State& target, bool acceptInexact);

} // namespace pvmcp
