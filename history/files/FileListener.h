#pragma once

#include <filesystem>
#include <vector>

namespace pvmcp {

/// Hears what a step is about to do to files. Calls come one at a time, but from any thread.
class FileListener {
public:
  virtual ~FileListener() = default;

  /// The file's content or mode is about to change. Symbolic links are followed.
  virtual void willWrite(const std::filesystem::path& path) = 0;
  /// The directory entry is about to be created or removed. A symbolic link is not followed.
  virtual void willReplace(const std::filesystem::path& path) = 0;
  virtual void willRename(const std::filesystem::path& from, const std::filesystem::path& to) = 0;
  /// One of ParaView's writers writes these, and whatever pieces they then name.
  virtual void writerWillWrite(const std::vector<std::filesystem::path>& files) = 0;
};

} // namespace pvmcp
