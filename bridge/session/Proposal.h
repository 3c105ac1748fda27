#pragma once

#include "bridge/session/Engine.h"

namespace pvmcp {

class History;

/// What a request would do, as the analyst reads it before approving. Each command's spec fills it in.
struct Proposal {
  std::string title;
  std::string request; ///< What the user asked for.
  std::string code;
  std::vector<RiskyLine> riskyLines;
  Strings details;
  bool reachesBeyondScene = false;

  /// For a flag that lets the command do more than change the scene.
  void warnIf(bool isSet, const std::string& text);
};

/// "step #4, “Add a clip” by claude".
std::string stepInWords(History& history, StepId id);

} // namespace pvmcp
