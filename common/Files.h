#pragma once

#include "common/platform/Platform.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace pvmcp {

namespace fs = std::filesystem;

/// Both throw std::system_error, naming the file.
std::string readFile(const fs::path& path);
void writeFile(const fs::path& path, std::string_view content);
/// The same in one move, so that a write which is cut short leaves what was there. It follows links, and keeps the
/// file's permissions.
void replaceFile(const fs::path& path, std::string_view content);
/// The same, but a new file is for its owner alone, and its folder is made.
void writePrivateFile(const fs::path& path, std::string_view content);
/// "" where the file is missing.
std::string readFileIfThere(const fs::path& path);

using platform::environment;
fs::path folderFromVariable(const char* name, const fs::path& otherwise);

/// Where history, settings and cleaned tables live.
fs::path homeFolder();

/// Replaces a leading "~" with the user's folder.
fs::path expandUser(const std::string& path);

/// A private folder that goes with this object.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  fs::path operator/(const std::string& name) const { return path_ / name; }

private:
  fs::path path_;
};

} // namespace pvmcp
