#pragma once

#include "bridge/data/Table.h"
#include "bridge/session/Engine.h"

namespace pvmcp {

struct OpenRequest {
  Strings paths;         ///< Files, or patterns with *.
  bool isSeries = false; ///< Each comes with its numbered siblings.
  std::optional<bool> shows;
  DecimalMark decimal = DecimalMark::Auto;
};

/// Plain `paraview.simple` code that opens some data, so that it is a step like any other.
struct Opening {
  std::string code;
  std::string name; ///< Of the source that it makes.
  Strings notes;
};

/// `taken` are the names of the sources that there are. Throws std::invalid_argument, naming the cause, for a file
/// that is missing, of no known format, or an ambiguous table.
Opening planOpening(const OpenRequest& request, DataFiles& server, const Strings& taken);

} // namespace pvmcp
