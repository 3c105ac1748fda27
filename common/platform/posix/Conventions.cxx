#include "common/Files.h"
#include "common/platform/Platform.h"

#include <fcntl.h>

namespace pvmcp::platform {
namespace {

fs::path chosenFolder(const char* variable, const fs::path& otherwise) {
  const std::string chosen = environment(variable);
  return chosen.empty() ? otherwise : fs::path(chosen);
}

} // namespace

fs::path defaultConfigFolder() {
  return userFolder() / ".config";
}

fs::path configFolder() {
  return chosenFolder("XDG_CONFIG_HOME", defaultConfigFolder());
}

fs::path defaultStateFolder() {
  return userFolder() / ".local/state";
}

fs::path stateFolder() {
  return chosenFolder("XDG_STATE_HOME", defaultStateFolder());
}

fs::path unixLikeConfigFolder() {
  return configFolder();
}

std::string programFileName(const std::string& name) {
  return name;
}

std::string moduleFileName(const std::string& name) {
  return name + ".so";
}

std::string prependToPathList(const fs::path& folder, const std::string& list) {
  return folder.string() + (list.empty() ? "" : ":" + list);
}

bool opensForWriting(long flags) {
  return (flags & (O_WRONLY | O_RDWR | O_CREAT)) != 0;
}

} // namespace pvmcp::platform
