#pragma once

#include "cases/Task.h"
#include "common/Progress.h"
#include "history/results/ResultList.h"

namespace pvmcp {

/// One task, to be run again beside the analyst's ParaView for those of its results that are out of date.
struct Renewal {
  Task task;
  ListedResults outdated;
  Study study;       ///< It has no cases, and lives in a temporary folder.
  CaseRecord record; ///< What the run gave.

  /// Its new value or file, if the run gave one.
  const NamedResult* renewed(const NamedResult& old) const;
};

/// Whether running its task again could make it current, or tell whether it is.
bool needsReplay(const ListedResult& listed);
/// One for each task with such results. `obstacles` gets a sentence for each task that must not run again.
std::vector<Renewal> planRenewals(History& history, const std::vector<StepId>& line, const ListedResults& results,
                                  Strings& obstacles);
/// Its study must have been written.
void replayTask(Renewal& renewal, const Progress& progress);

} // namespace pvmcp
