#pragma once

#include "common/Files.h"
#include "common/platform/Platform.h"

namespace pvmcp::platform {

bool hasDisplay();

/// A display that no one sees, and that other users cannot reach. It ends with this object.
class VirtualDisplay {
public:
  /// What to tell a user who has no display, if there can be no virtual one either; else "".
  static std::string obstacle();

  /// Throws std::runtime_error with the cause.
  VirtualDisplay();
  /// The variables that lead a program to it.
  const std::map<std::string, std::string>& environment() const { return environment_; }

private:
  ScratchFolder scratch_;
  std::optional<Process> server_;
  std::map<std::string, std::string> environment_;
};

} // namespace pvmcp::platform
