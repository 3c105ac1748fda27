#include "common/Files.h"

#include "common/Platform.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace pvmcp {
namespace {

fs::path defaultHome() {
  return platform::userFolder() / ".local/state/paraview-mcp";
}

} // namespace

std::string readFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path))
    throw std::system_error(file ? EISDIR : errno, std::generic_category(), "cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void writeFile(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(content.data(), static_cast<std::streamsize>(content.size())).flush())
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

fs::path homeFolder() {
  if (const std::string home = environment("PARAVIEW_MCP_HOME"); !home.empty())
    return fs::absolute(home);
  const std::string state = environment("XDG_STATE_HOME");
  return state.empty() ? defaultHome() : fs::path(state) / "paraview-mcp";
}

fs::path instanceFolder() {
  return (environment("PARAVIEW_MCP_HOME").empty() ? defaultHome() : homeFolder()) / "instances";
}

fs::path expandUser(const std::string& path) {
  if (path == "~" || path.rfind("~/", 0) == 0)
    return platform::userFolder().string() + path.substr(1);
  return path;
}

} // namespace pvmcp
