#pragma once

#include "bridge/session/Proposal.h"
#include "bridge/session/StepRunner.h"

namespace pvmcp {

constexpr const char* kRequestAdvice = "The user's request in their words. Pass it with the first step of each.";

/// The parameters that all commands which run code share.
struct CodeOptions {
  std::optional<std::string> title;
  double timeoutSeconds = 0;
  OnError onError = OnError::Keep;
  std::optional<bool> wantsPicture;
  bool keeps = true;
  std::string request;

  void declare(Parameters& parameters);
  void propose(Proposal& proposal, const std::string& code, const JsonValue& arguments = {}) const;
  /// The run, as they change it.
  CodeRun appliedTo(CodeRun run) const;
};

} // namespace pvmcp
