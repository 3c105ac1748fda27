#pragma once

#include "history/History.h"

namespace pvmcp {

/// What is exported: a line, and the snapshot at its end, if any.
struct Selection {
  Recording recording;
  std::vector<StepId> line;
  Snapshot snapshot;
};

std::string toScript(History& history, const Selection& selection);
std::string toReport(History& history, const Selection& selection);

} // namespace pvmcp
