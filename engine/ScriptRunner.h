#pragma once

#include "common/Files.h"
#include "engine/ResultCollector.h"
#include "engine/findings/SceneJudge.h"
#include "engine/python/Interrupter.h"
#include "engine/python/PythonBridge.h"

namespace pvmcp {

/// Runs a step's code, and gathers all that came of it.
class ScriptRunner {
public:
  ScriptRunner(Host& host, Activity& activity, Tracker& tracker, ResultCollector& collector, Interrupter& interrupter,
               Frames& frames, SceneJudge& judge, std::function<PythonBridge&()> python)
      : host_(host), activity_(activity), tracker_(tracker), collector_(collector), interrupter_(interrupter),
        frames_(frames), judge_(judge), python_(std::move(python)) {}

  /// Sets the callbacks through which a running step reports.
  void addTo(PythonBridge::Callbacks& callbacks);
  Outcome run(const Script& script);
  /// Whether the latest step saved a picture of that view, which was judged then.
  bool hasJudgedAsSaved(const std::string& view) const { return viewsJudgedAsSaved_.count(view) != 0; }

private:
  void runCode(const Script& script, Outcome& outcome);
  void noteAssignments(Outcome& outcome);

  Host& host_;
  Activity& activity_;
  Tracker& tracker_;
  ResultCollector& collector_;
  Interrupter& interrupter_;
  Frames& frames_;
  SceneJudge& judge_;
  std::function<PythonBridge&()> python_;

  // These belong to the running step.
  const Script* script_ = nullptr;
  std::optional<ScratchFolder> scratch_;
  /// A proxy's id, a property, and whether its value changed.
  std::vector<std::tuple<unsigned, std::string, bool>> assigned_;
  std::vector<std::pair<SavedFigure, ScenePtr>> savedFigures_;
  Findings savedFindings_;
  std::set<std::string> viewsJudgedAsSaved_;
};

} // namespace pvmcp
