#pragma once

#include "data/DataFiles.h"

namespace pvmcp {

/// The files that a path means: itself, those that match its stars, or with `isSeries` its numbered siblings too. They
/// are in the order of the numbers in their names. Throws std::invalid_argument if there is none.
Strings filesMeantBy(DataFiles& server, const std::string& path, bool isSeries, Strings& notes);

/// "heat_*.vtu".
std::string nameOfSeries(const Strings& files);

} // namespace pvmcp
