#pragma once

#include "history/Database.h"
#include "history/Step.h"

namespace pvmcp {

/// The steps of a recording (None: of all) that pass the filter, oldest first; with `only`, at most that one.
std::vector<StepOutline> findSteps(Database& database, RecordingId recording, const StepFilter& filter, StepId only);
/// Whether a search for it has to read the steps' texts.
bool hasOnlyShortWords(const std::string& text);

/// Adds a few steps to the search index, which takes some tens of milliseconds, and gives whether to call it again. A
/// search reads the steps that are not indexed yet directly. Indexing is never done as part of a step.
bool extendSearchIndex(Database& database);
/// For when steps are deleted: the index would keep pieces of their texts.
void clearSearchIndex(Database& database);

} // namespace pvmcp
