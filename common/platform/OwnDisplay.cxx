#include "common/platform/Display.h"

namespace pvmcp::platform {

// Windows and macOS always have a display, and no other is to be had.

bool hasDisplay() {
  return true;
}

std::string VirtualDisplay::obstacle() {
  return "this system has no virtual displays";
}

VirtualDisplay::VirtualDisplay() {
  throw std::runtime_error(obstacle());
}

} // namespace pvmcp::platform
