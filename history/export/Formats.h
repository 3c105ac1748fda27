#pragma once

#include "history/History.h"

namespace pvmcp {

/// What is exported: a line, and the state at its end (null without snapshots).
struct Selection {
  Recording recording;
  std::vector<Id> line;
  StatePtr state;
};

std::string toScript(History& history, const Selection& selection);
std::string toReport(History& history, const Selection& selection);
std::string toPvsm(const State& state);
/// The id that each proxy has there.
std::map<Key, std::size_t> pvsmIdsOf(const State& state);

/// Python that takes a pipeline from one state to the other, with the helpers of replay.py.
std::string transitionCode(const State& from, const State& to);

} // namespace pvmcp
