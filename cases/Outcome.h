#pragma once

#include "cases/Study.h"

/// Both ends of one run of the task. `paraview_post.study.worker` does what lies between.
namespace pvmcp {

/// What the worker is told. The case writes into `draft`.
JsonValue instructionsFor(const Study& study, const CaseJob& job, const fs::path& draft);
/// Turns what the worker has found into the case's record, and moves that into place with the case's files.
void recordOutcome(const Study& study, const CaseJob& job, const fs::path& draft, const JsonValue& outcome,
                   std::int64_t startedMs);

} // namespace pvmcp
