#pragma once

#include "common/Text.h"

#include <set>

namespace pvmcp {

/// What had to be done to a table, in words.
using Repairs = std::set<std::string>;

/// As UTF-8 with plain line ends. Throws std::invalid_argument for what is no text.
std::string decodedTable(std::string bytes, Repairs& repairs);

struct Row {
  std::size_t line = 0;
  std::string_view text;
  Strings cells;
  bool isComment = false; ///< It starts with # or %. Its cells are those that it would have otherwise.

  std::size_t filled() const;
  /// Throws std::invalid_argument.
  [[noreturn]] void refuse(const std::string& fault) const;
};

/// Goes through a table's rows, one at a time, so that memory holds little but the text.
class RowReader {
public:
  /// A space for a delimiter stands for any run of spaces and tabs.
  RowReader(std::string_view text, char delimiter, Repairs& repairs)
      : text_(text), delimiter_(delimiter), repairs_(repairs) {}

  /// Skips empty rows. False at the end.
  bool next(Row& row);
  /// Whether the last row ran to the end of the text inside a quote.
  bool isInQuote() const { return isInQuote_; }

private:
  void readLine(Row& row);
  std::size_t endOfVector(std::size_t start) const;

  std::string_view text_;
  char delimiter_;
  Repairs& repairs_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
  bool isInQuote_ = false;
};

Strings cellsOf(std::string_view line, char delimiter);

} // namespace pvmcp
