#include "common/Files.h"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace pvmcp {
namespace {

void replaceInOneMove(const fs::path& path, std::string_view content, bool isPrivate) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    return writeFile(path, content);
  const fs::path target = fs::weakly_canonical(path);
  const fs::path partial = target.parent_path() / (".partial-" + platform::randomHex(6));
  try {
    if (isPrivate)
      platform::makePrivateFile(partial);
    writeFile(partial, content);
    if (fs::exists(target))
      fs::permissions(partial, fs::status(target).permissions());
    fs::rename(partial, target);
  } catch (const std::system_error& error) {
    std::error_code neverMade;
    fs::remove(partial, neverMade);
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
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

void replaceFile(const fs::path& path, std::string_view content) {
  replaceInOneMove(path, content, false);
}

void writePrivateFile(const fs::path& path, std::string_view content) {
  fs::create_directories(fs::weakly_canonical(path).parent_path());
  replaceInOneMove(path, content, true);
}

std::string readFileIfThere(const fs::path& path) {
  return fs::exists(path) ? readFile(path) : "";
}

fs::path folderFromVariable(const char* name, const fs::path& otherwise) {
  const std::string chosen = environment(name);
  return chosen.empty() ? otherwise : fs::absolute(expandUser(chosen));
}

fs::path homeFolder() {
  return environment("PARAVIEW_MCP_HOME").empty() ? platform::stateFolder() / "paraview-mcp"
                                                  : fs::absolute(environment("PARAVIEW_MCP_HOME"));
}

fs::path expandUser(const std::string& path) {
  if (path == "~" || path.rfind("~/", 0) == 0)
    return platform::userFolder().string() + path.substr(1);
  return path;
}

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / ("paraview-mcp-" + platform::randomHex(8))) {
  platform::makePrivateFolder(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignoredError;
  fs::remove_all(path_, ignoredError);
}

} // namespace pvmcp
