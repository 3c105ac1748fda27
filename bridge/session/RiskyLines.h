#pragma once

#include "common/Text.h"

namespace pvmcp {

struct RiskyLine {
  int number = 0;  ///< From 0.
  std::string why; ///< "runs a program".
  bool reachesBeyondScene = true;
};

/// The lines of some Python that deserve a look before it runs, going by the names in them. It can miss what is hidden.
std::vector<RiskyLine> riskyLinesOf(const std::string& code);

} // namespace pvmcp
