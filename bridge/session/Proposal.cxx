#include "bridge/session/Proposal.h"

namespace pvmcp {

void Proposal::warnIf(bool isSet, const std::string& text) {
  if (isSet)
    details.push_back(text);
  reachesBeyondScene = reachesBeyondScene || isSet;
}

std::string stepInWords(History& history, StepId id) {
  const std::optional<Step> step = history.find(id);
  return fmt::format("step #{}{}", id,
                     step ? fmt::format(", “{}” by {}", shortened(step->heading(), 60), step->author) : "");
}

} // namespace pvmcp
