#pragma once

#include "bridge/Session.h"

/// The commands that read or annotate the record. They touch no pipeline, and are not logged themselves.
namespace pvmcp {

Json getHistory(Session& session, const Request& request);
Json listBranches(Session& session, const Request& request);
Json compareSteps(Session& session, const Request& request);
Json annotateStep(Session& session, const Request& request);
Json deleteFromHistory(Session& session, const Request& request);

} // namespace pvmcp
