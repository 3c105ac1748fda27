#include "common/Files.h"
#include "common/platform/Platform.h"

#include <fcntl.h>

namespace pvmcp::platform {

fs::path unixLikeConfigFolder() {
  return folderFromVariable("XDG_CONFIG_HOME", userFolder() / ".config");
}

fs::path stateFolder() {
  return folderFromVariable("XDG_STATE_HOME", defaultStateFolder());
}

std::string programFileName(const std::string& name) {
  return name;
}

std::string moduleFileName(const std::string& name) {
  return name + ".so";
}

char pathListSeparator() {
  return ':';
}

bool opensForWriting(long flags) {
  return (flags & (O_WRONLY | O_RDWR | O_CREAT)) != 0;
}

} // namespace pvmcp::platform
