#pragma once

#include "bridge/session/Activity.h"
#include "bridge/session/Engine.h"
#include "engine/Host.h"

namespace pvmcp {

/// The engine on the ParaView of this process, which must have a session by now. It starts Python.
/// `command` serves the calls from ParaView's Python shell, and gives the reply.
std::unique_ptr<Engine> makeParaViewEngine(Host& host, Activity& activity,
                                           std::function<JsonValue(const Request&)> command);

} // namespace pvmcp
