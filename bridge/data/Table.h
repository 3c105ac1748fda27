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
};

/// Reads a table as people and spreadsheets save it.
/// Throws std::invalid_argument, naming the line, the value and the remedy, rather than guess.
CleanTable cleanTable(std::string bytes, DecimalMark decimal);

} // namespace pvmcp
