#pragma once

#include "cases/Study.h"
#include "history/export/Replay.h"

namespace pvmcp {

/// Calls a function of the plugin's Python that rewrites `code`.
using Rewriter = std::function<std::string(const char* function, const JsonValue& arguments)>;

/// The steps that a study does again: those of one task, up to its last result.
class Task {
public:
  /// Without a `first` step, it starts where the line's last task does. Throws std::invalid_argument if those steps
  /// have no result, or cannot be done again.
  Task(History& history, const std::vector<StepId>& line, StepId first);

  StepId firstStep() const { return steps_.front().id; }
  /// Those of its readers first.
  Strings filesRead() const;
  /// Whether any of its steps came in a bundle.
  bool isImported() const;
  /// What it did that a case may only do if that is allowed: "step 4 ran rm -r out".
  Strings effects(bool withPrograms = true) const;

  /// Writes task.py and views.py, and fills in what the study takes from the recording. Without `like`, the
  /// paths stay as they are.
  void writeInto(Study& study, const Rewriter& rewrite) const;
  /// Its steps as they ran.
  std::string recordedCode() const;

private:
  /// Whether a later step saves all its figures again.
  bool isDraft(const Step& step) const;
  /// Takes the code of each draft without its saving.
  ReplayWriter written(const std::function<std::string(const std::string&)>& withoutSaving) const;
  std::string codeFor(const Study& study, const Rewriter& rewrite) const;
  /// Whether it has shown a source, or saved a figure.
  bool usesViews() const;
  std::string workingFolder() const;
  Snapshot startingScene() const;

  History& history_;
  std::vector<Step> steps_;
  std::set<StepId> leftOut_;                            ///< Those among them that need not, or must not, run again.
  std::vector<std::pair<StepId, NamedResult>> results_; ///< Those that stand at the end.
  FileStamps inputs_;                                   ///< Their files, as they were read.
};

} // namespace pvmcp
