#pragma once

#include "bridge/session/Engine.h"
#include "common/Files.h"

namespace pvmcp {

/// The worker's end: does each job that turns up in the folder as `job.json`, and then writes `done`. It never returns.
[[noreturn]] void serveStudy(Engine& engine, const fs::path& mailbox);

} // namespace pvmcp
