#pragma once

#include "bridge/Engine.h"
#include "bridge/wire/Params.h"

namespace pvmcp {

/// Plain `paraview.simple` code that opens some data, so that it is a step like any other.
struct Opening {
  std::string code;
  std::string name; ///< Of the source that it makes.
  Strings notes;
};

/// For the `path`, `series`, `show` and `decimal` of `open_data`. Throws std::invalid_argument, naming the
/// cause, for a file that is missing, of no known format, or an ambiguous table.
Opening planOpening(Engine& engine, const Params& params);

} // namespace pvmcp
