#pragma once

#include "bridge/session/Notices.h"
#include "bridge/session/ResultKeeper.h"

namespace pvmcp {

/// What the history shows of a read-only command, which fills it in.
struct QueryNote {
  std::string title;
  std::string output;
  Hash picture = Hash::None;
  FoundResults results;
  std::string code; ///< That gives those results again.
};

/// Runs a read-only command as a step, and adds its `entry_id` to the result. It runs even when the disk is full.
JsonValue runAsQueryStep(Timeline& timeline, Notices& notices, ResultKeeper& results, const Request& request,
                         const std::function<JsonValue(QueryNote&)>& query);

} // namespace pvmcp
