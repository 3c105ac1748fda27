#pragma once

#include "data/Rows.h"

namespace pvmcp {

/// How a table is laid out, going by its first rows.
struct TableLayout {
  struct Column {
    std::size_t components = 1; ///< More for a vector in parentheses.
    bool isNumeric = false;
  };

  char delimiter = ',';
  std::size_t firstLine = 0; ///< Of the data.
  Strings header;            ///< The cells of the row that has the names, if one has.
  std::vector<Column> columns;
  Strings names; ///< One for each component; empty where the file gives none.
};

/// `remarks` get what is in doubt. Throws std::invalid_argument if there is no table.
TableLayout findLayout(std::string_view text, Repairs& repairs, Strings& remarks);

/// Whether a line that starts with # or % is a row all the same: "#1,2.5".
bool isDataDespiteItsMark(const Row& row, const TableLayout& layout);

/// Whether the start of a file is mostly rows of numbers.
bool looksLikeTable(std::string_view head);

} // namespace pvmcp
