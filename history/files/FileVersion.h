#pragma once

#include "common/Hash.h"

#include <filesystem>

namespace pvmcp {

/// What is at a path: nothing, a file, a folder or a symbolic link.
struct FileVersion {
  /// The content is unknown, because the step that wrote the file never finished.
  static constexpr Hash kUnknown{-1};

  Hash content = Hash::None; ///< None for nothing. Of the bytes; or of size and time, for a file that was not read.
  std::int64_t mode = 0;     ///< Kind and permissions, as POSIX numbers them. 0 for a file of history format 1.
  std::int64_t time = 0;     ///< Of the last write, in the ticks of the file clock.

  /// A file of more than `mostBytes` is not read.
  static FileVersion at(const std::filesystem::path& path, std::uintmax_t mostBytes);
  static Hash unreadContent(std::uintmax_t size, std::int64_t time);

  bool exists() const { return content != Hash::None; }
  bool isFolder() const;
  bool isLink() const;
  bool isAt(const std::filesystem::path& path, std::uintmax_t mostBytes) const;

  /// Makes the path a file or a link with these bytes. What is there must not be a folder.
  void write(const std::filesystem::path& path, const std::string& bytes) const;
  void applyModeAndTime(const std::filesystem::path& path) const;
};

/// A file's content, or where a link points.
std::string bytesAt(const std::filesystem::path& path);

} // namespace pvmcp
