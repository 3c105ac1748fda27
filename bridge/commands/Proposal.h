#pragma once

#include "bridge/session/Timeline.h"

namespace pvmcp {

/// What a request would do, as the analyst reads it before approving.
struct Proposal {
  std::string title;
  std::string request; ///< What the user asked for.
  std::string code;
  std::vector<RiskyLine> riskyLines;
  Strings details; ///< For a request without code: the steps and the files that it concerns.
  bool reachesBeyondScene = false;
};

/// For a request that is not valid, it says what it can.
Proposal proposalOf(const Request& request, History& history, Timeline& timeline, CodeRunner& python);

} // namespace pvmcp
