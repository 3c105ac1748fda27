#pragma once

#include "bridge/session/Activity.h"
#include "bridge/session/Notices.h"
#include "bridge/session/StepTransaction.h"

namespace pvmcp {

enum class OnError { Keep, Rollback };
constexpr auto wordsOf(OnError) {
  return std::array{"keep", "rollback"};
}

/// Code, and how to run it.
struct CodeRun {
  std::string code;
  std::string title;
  JsonValue arguments = JsonValue::object();
  double timeoutSeconds = 0; ///< 0 for none.
  OnError onError = OnError::Keep;
};

/// Runs code as a recorded step. Main thread only.
class StepRunner {
public:
  StepRunner(CodeRunner& python, Snapshotter& snapshotter, Timeline& timeline, Activity& activity, Notices& notices)
      : python_(python), snapshotter_(snapshotter), timeline_(timeline), activity_(activity), notices_(notices) {}

  /// Gives the wire's result. Throws HistoryError, having run nothing, if the step cannot be put on disk first.
  JsonValue execute(const Request& request, const CodeRun& run);

private:
  Outcome runCode(Step& step, const CodeRun& run, FileVersions& files);
  void diagnose(const Changes& changes, Outcome& outcome);
  void rollBack(Step& step, const Snapshot& before, FileVersions& files, Outcome& outcome);

  CodeRunner& python_;
  Snapshotter& snapshotter_;
  Timeline& timeline_;
  Activity& activity_;
  Notices& notices_;
};

} // namespace pvmcp
