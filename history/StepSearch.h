#pragma once

#include "history/Database.h"
#include "history/Step.h"

namespace pvmcp {

/// The steps of a recording (None: of all) that pass the filter, oldest first; with `only`, at most that one.
std::vector<StepOutline> findSteps(Database& database, RecordingId recording, const StepFilter& filter, StepId only);
/// Whether a search for it has to read the steps' texts.
bool hasOnlyShortWords(const std::string& text);

/// A search reads the newest steps, and asks an index about the others. This adds a few to that index, in some tens of
/// milliseconds, and gives whether more should follow. A step's own time never goes on it.
bool extendSearchIndex(Database& database);
/// For when steps are deleted: the index would keep pieces of their texts.
void clearSearchIndex(Database& database);

} // namespace pvmcp
