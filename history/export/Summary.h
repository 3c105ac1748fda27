#pragma once

#include "history/results/ResultList.h"

namespace pvmcp {

/// What a reviewer asks of a recording, in words. The panel and the report each lay it out.
struct Summary {
  struct Item {
    std::string text;
    StepId step = StepId::None; ///< That it is about.
    bool needsAttention = false;
  };

  struct Section {
    std::string title;
    std::vector<Item> items;
  };

  struct Result {
    ListedResult listed;
    Strings warnings;           ///< Of its step, unless an earlier result of that step has them.
    std::vector<Strings> table; ///< Of a study: the headings, and the first rows.
  };
  struct Request {
    Item item;         ///< The user's words, with its first step.
    std::string tally; ///< "5 steps, 1 failed".
    std::vector<Result> results;
  };

  std::string name;
  std::string facts;         ///< "ParaView 6.0.1 · 2026-01-31 14:05 · 40 steps, 2 failed".
  Hash picture = Hash::None; ///< Of the last scene.
  std::vector<Request> requests;
  std::vector<Item> problems; ///< A few short lines: what a reviewer must not miss.
  std::vector<Section> sections;
  std::vector<StepId> edits; ///< The steps of the line that changed the scene or did something beyond it.
};

} // namespace pvmcp
