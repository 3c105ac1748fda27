#pragma once

#include "bridge/session/Proposal.h"
#include "bridge/session/StepRunner.h"

namespace pvmcp {

constexpr const char* kRequestAdvice = "The user's words, with the first step.";

/// The parameters that all commands which run code share.
struct CodeOptions {
  std::optional<std::string> title;
  double timeoutSeconds = 0;
  OnError onError = OnError::Keep;
  std::optional<bool> wantsPicture;
  bool keeps = true;
  std::string request;
  bool startsTask = false;

  /// Agents read the explanations once, with `execute_python`.
  void declare(Parameters& parameters, bool explains = false);
  void propose(Proposal& proposal, const std::string& code, const JsonValue& arguments = {}) const;
  /// The run, as they change it.
  CodeRun appliedTo(CodeRun run) const;
};

} // namespace pvmcp
