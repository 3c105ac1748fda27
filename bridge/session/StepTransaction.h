#pragma once

#include "bridge/session/Timeline.h"

namespace pvmcp {

/// One step from begin to end. It is on disk once this is made, and nothing leaves it running: a step that is not
/// committed ends as failed, with the scene that it left, so that its edits are never taken for the analyst's.
class StepTransaction {
public:
  /// Throws HistoryError if the step cannot be put on disk.
  StepTransaction(Timeline& timeline, Step step, Caller caller, Snapshot before);
  ~StepTransaction();
  StepTransaction(const StepTransaction&) = delete;
  StepTransaction& operator=(const StepTransaction&) = delete;

  Step& step() { return step_; }
  /// The native scene now, and what has changed since the step began. Nothing where there are no native snapshots.
  std::pair<Snapshot, Changes> outcome(const PropertySet& assignments = {});

  /// Each ends the step, and gives why it could not be stored yet, or "".
  std::string commit(const Snapshot& after, const Changes& changes);
  std::string abandon(const std::string& error);

private:
  Timeline& timeline_;
  Step step_;
  Caller caller_;
  Snapshot before_;
  bool isOpen_ = true;
};

} // namespace pvmcp
