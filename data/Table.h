#pragma once

#include "common/Text.h"

namespace pvmcp {

enum class DecimalMark { Auto, Point, Comma };
constexpr auto wordsOf(DecimalMark) {
  return std::array{"auto", "point", "comma"};
}

struct CleanTable {
  std::string csv; ///< UTF-8, commas, decimal points, one header line.
  Strings repairs; ///< What had to be done. Empty if the original reads the same.
  Strings remarks; ///< What was in doubt, and has been kept.
};

/// Reads a table as people, spreadsheets and solvers save it. A row is left out only if it cannot be data.
/// Throws std::invalid_argument, naming the line, the value and the remedy, rather than guess.
CleanTable cleanTable(std::string bytes, DecimalMark decimal);

} // namespace pvmcp
