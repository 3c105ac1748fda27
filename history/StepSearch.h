#pragma once

#include "history/History.h"

namespace pvmcp {

/// Whether a search for it has to read the steps' texts.
bool hasOnlyShortWords(const std::string& text);

/// Adds a few steps to the search index, which takes some tens of milliseconds, and gives whether to call it again. A
/// search reads the steps that are not indexed yet directly. Indexing is never done as part of a step.
bool extendSearchIndex(Database& database);
/// For when steps are deleted: the index would keep pieces of their texts.
void clearSearchIndex(Database& database);

} // namespace pvmcp
