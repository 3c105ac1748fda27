#pragma once

#include "bridge/guidance/FindingReporter.h"
#include "bridge/session/Restorer.h"
#include "scene/Merge.h"

namespace pvmcp {

struct MergeRequest {
  StepId step = StepId::None;
  Direction direction = Direction::Backward;
  bool isDryRun = false;
  bool takesLaterStepsOfAgents = false; ///< Backward: that step and all after it, but for the analyst's.
  bool takesWholeRequest = false;       ///< Backward: all the steps of that step's request.
  bool runsImportedCode = false;
  RestoreOptions restore;
};

/// Takes one step's edits out of the scene, or makes another branch's in it, and keeps all else. That is a step like
/// any other. A conflict changes nothing, and gives `ok: false` with `conflicts`.
class Reverter {
public:
  Reverter(CodeRunner& python, Snapshotter& snapshotter, History& history, Timeline& timeline, Notices& notices,
           FindingReporter& findings)
      : python_(python), snapshotter_(snapshotter), history_(history), timeline_(timeline), notices_(notices),
        findings_(findings) {}

  MoveResult merge(const Request& request, const MergeRequest& wanted);

private:
  std::vector<Step> stepsFor(const MergeRequest& wanted);
  std::vector<Step> stepsOfRequest(const Step& member);
  /// The properties that later steps on the line have set. A later step and its revert cancel out.
  PropertySet propertiesSetAfter(const Step& step, const std::vector<Step>& alsoReverted);
  MoveResult commitMerge(const Request& request, const MergeRequest& wanted, const std::vector<Step>& steps,
                         const ScenePtr& now, const MergedScene& target);

  CodeRunner& python_;
  Snapshotter& snapshotter_;
  History& history_;
  Timeline& timeline_;
  Notices& notices_;
  FindingReporter& findings_;
};

} // namespace pvmcp
