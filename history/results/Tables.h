#pragma once

#include "history/results/NamedResult.h"

namespace pvmcp {

/// The headings and the first rows of a result that is a table, in words. None for any other result.
std::vector<Strings> rowsOf(const NamedResult& result);

} // namespace pvmcp
