#pragma once

#include <filesystem>
#include <vector>

namespace pvmcp {

/// Hears what a step is about to do to files. Calls come one at a time, but from any thread.
class FileListener {
public:
  virtual ~FileListener() = default;

  /// The content or the mode of what the path leads to, through any link.
  virtual void willWrite(const std::filesystem::path& path) = 0;
  /// The entry itself is made or removed.
  virtual void willReplace(const std::filesystem::path& path) = 0;
  virtual void willRename(const std::filesystem::path& from, const std::filesystem::path& to) = 0;
  /// One of ParaView's writers writes these, and whatever pieces they then name.
  virtual void writerWillWrite(const std::vector<std::filesystem::path>& files) = 0;
};

} // namespace pvmcp
