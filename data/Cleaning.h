#pragma once

#include "data/Table.h"

namespace pvmcp {

/// A text file in a form that ParaView's reader gets right.
struct ReadableText {
  std::string path; ///< Of a cleaned copy, or of the file itself if it needs no repairs.
  Strings repairs;
  Strings remarks;        ///< What was in doubt.
  bool hasHashes = false; ///< Since 6.0, the CSV reader takes one for the start of a comment, wherever it is.
};

/// Each throws std::invalid_argument, naming the file and the cause.
ReadableText readableTable(const std::string& path, DecimalMark decimal);
ReadableText readableTecplot(const std::string& path);

/// For a cleaned copy, a new one of its original as that is now. For any other file, its own path.
std::string cleanedAgain(const std::string& path);

} // namespace pvmcp
