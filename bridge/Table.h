#pragma once

#include "common/Text.h"

namespace pvmcp {

struct CleanTable {
  std::string csv; ///< UTF-8, commas, decimal points, one header line.
  Strings repairs; ///< What had to be done. Empty if the original reads the same.
};

/// Reads a table as people and spreadsheets save it. `decimal` is auto, point or comma.
/// Throws std::invalid_argument, naming the line, the value and the remedy, rather than guess.
CleanTable cleanTable(std::string bytes, const std::string& decimal);

} // namespace pvmcp
