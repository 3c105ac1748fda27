#pragma once

#include "bridge/session/StepRunner.h"

namespace pvmcp {

/// The parameters that all commands which run code share.
struct CodeOptions {
  std::optional<std::string> title;
  double timeoutSeconds = 0;
  OnError onError = OnError::Keep;
  std::optional<bool> wantsPicture;
  bool keeps = true;

  void declare(Parameters& parameters);
  /// The run, as they change it.
  CodeRun appliedTo(CodeRun run) const;
};

} // namespace pvmcp
