#pragma once

#include "bridge/session/Timeline.h"

namespace pvmcp {

/// Records one step from start to end. The constructor stores the step. If it is never committed, it is stored as
/// failed with the scene that it left, so that its edits are not mistaken for manual edits.
class StepTransaction {
public:
  /// `step` has what else is known beforehand. Throws HistoryError if the step cannot be put on disk.
  StepTransaction(Timeline& timeline, const Request& request, std::string title, Snapshot before, Step step = {});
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
