#pragma once

#include "bridge/session/Engine.h"
#include "engine/Host.h"

namespace pvmcp {

class ServerFiles;
class Tracker;

/// Takes the live scene to a native state, and finds out how exact that was without running any filter for it.
Restoration restoreScene(Tracker& tracker, Host& host, ServerFiles& files, const Scene& target,
                         const RestoreOptions& options);

/// Filters run now, and not at the next render, so that what they complain of reaches the command.
void updateViews();

} // namespace pvmcp
