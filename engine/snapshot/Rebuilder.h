#pragma once

#include "bridge/session/Engine.h"
#include "engine/Host.h"

namespace pvmcp {

class Tracker;

/// Turns the live scene into `target` in place: what is already right is not touched, so its filters do not
/// run again. Gives where the result still differs.
Strings rebuild(Tracker& tracker, Host& host, const Scene& target);

} // namespace pvmcp
