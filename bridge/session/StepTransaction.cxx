#include "bridge/session/StepTransaction.h"

#include "scene/Describer.h"

namespace pvmcp {

StepTransaction::StepTransaction(Timeline& timeline, const Request& request, std::string title, Snapshot before,
                                 Step step)
    : timeline_(timeline), step_(std::move(step)), caller_(request.caller), before_(std::move(before)) {
  step_.command = request.type;
  step_.title = std::move(title);
  timeline_.begin(step_, caller_, before_);
}

StepTransaction::~StepTransaction() {
  if (isOpen_)
    abandon("ParaView MCP failed during this step; its reply says how");
}

std::pair<Snapshot, Changes> StepTransaction::outcome(const PropertySet& assignments) {
  if (!before_ || !timeline_.canSeeManualEdits())
    return {};
  const ScenePtr after = timeline_.capture().snapshot.scene();
  return {after, after && before_.scene() ? timeline_.describe({*before_.scene(), *after}, assignments) : Changes()};
}

std::string StepTransaction::commit(const Snapshot& after, const Changes& changes) {
  isOpen_ = false;
  try {
    timeline_.finish(step_, caller_, changes, after);
    return "";
  } catch (const HistoryError& error) {
    return error.what();
  }
}

std::string StepTransaction::abandon(const std::string& error) {
  step_.error = error;
  std::pair<Snapshot, Changes> left;
  try {
    left = outcome();
  } catch (const std::exception& further) {
    step_.error += "; and then: " + std::string(further.what());
  }
  return commit(left.first, left.second);
}

} // namespace pvmcp
