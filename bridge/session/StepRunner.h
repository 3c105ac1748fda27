#pragma once

#include "bridge/guidance/FindingReporter.h"
#include "bridge/session/Activity.h"
#include "bridge/session/Notices.h"
#include "bridge/session/ResultKeeper.h"
#include "bridge/session/Results.h"
#include "bridge/session/Timeline.h"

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
  bool wantsScreenshot = false;
  std::optional<Trial> trial;
  bool isFollowedByATrial = false; ///< Then the scene need not be computed in between.
  /// Looks at what code that raised nothing has left. It may give the outcome an error, or hints.
  std::function<void(Outcome&)> check;
  std::string request;
  bool startsTask = false;
  bool isRecipe = false;
};

/// What looks wrong in the proxies that a step has changed.
Findings diagnose(CodeRunner& python, const Changes& changes, const Outcome& outcome);

/// Stores with a step all the findings that hold after it, and gives those that are news to its caller.
Findings judgeStep(FindingReporter& findings, Step& step, const Changes& changes, const Caller& caller,
                   const Strings& picturedViews = {});

/// Runs code as a recorded step. Main thread only.
class StepRunner {
public:
  StepRunner(Engine& engine, Timeline& timeline, Activity& activity, Notices& notices, FindingReporter& findings,
             ResultKeeper& results)
      : python_(engine), snapshotter_(engine), renderer_(engine), timeline_(timeline), activity_(activity),
        notices_(notices), findings_(findings), results_(results), firstScene_(engine.capture()) {}

  /// Throws HistoryError, having run nothing, if the step cannot be put on disk first.
  StepResult execute(const Request& request, const CodeRun& run);

private:
  /// Gives the scene that it leaves.
  ScenePtr emptyScene(Step& step);
  Outcome runCode(Step& step, const CodeRun& run, FileVersions& files);
  void takePictures(const Step& step, const CodeRun& run, Outcome& outcome, StepResult& result);
  /// Gives whether it could.
  bool takeBack(Step& step, const CodeRun& run, const Snapshot& before, FileVersions& files, Outcome& outcome);
  void noteFigures(Step& step, const Snapshot& after, const Outcome& outcome, FileVersions& files);

  CodeRunner& python_;
  Snapshotter& snapshotter_;
  Renderer& renderer_;
  Timeline& timeline_;
  Activity& activity_;
  Notices& notices_;
  FindingReporter& findings_;
  ResultKeeper& results_;
  ScenePtr firstScene_; ///< A new task gets its views.
};

} // namespace pvmcp
