#pragma once

#include "cases/Study.h"
#include "history/History.h"

namespace pvmcp {

/// The steps that a study does again: those of one task, up to its last result.
class Task {
public:
  /// Without a `first` step, it starts where the line's last task does. Throws std::invalid_argument if those steps
  /// have no result, or cannot be done again.
  Task(History& history, const std::vector<StepId>& line, StepId first);

  StepId firstStep() const { return steps_.front().id; }
  std::size_t stepCount() const { return steps_.size(); }
  /// Those of its readers first.
  Strings filesRead() const;
  /// What it did that a case may only do if that is allowed: "step 4 ran rm -r out".
  Strings effects() const;

  /// Writes task.py and views.py, and fills in what the study takes from the recording. It needs `like` and `shared`.
  void writeInto(Study& study) const;
  /// The text of task.py.
  std::string codeFor(const Study& study) const;

private:
  /// Whether a later step saves all its figures again.
  bool isDraft(const Step& step) const;
  std::string codeOf(const Step& step) const;
  std::string workingFolder() const;
  Snapshot startingScene() const;

  History& history_;
  std::vector<Step> steps_;
  std::set<StepId> leftOut_;                            ///< Those among them that need not, or must not, run again.
  std::vector<std::pair<StepId, NamedResult>> results_; ///< Those that stand at the end.
};

} // namespace pvmcp
