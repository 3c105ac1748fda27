#pragma once

#include "bridge/Session.h"

namespace pvmcp {

/// Takes the pipeline to other places in the history. Each gives the wire's result: a refusal is
/// `ok: false` with an `error`, and leaves the pipeline as it was.
Json restoreStep(Session& session, const Request& request);
Json undo(Session& session, const Request& request);
Json redo(Session& session, const Request& request);

} // namespace pvmcp
