#pragma once

#include "common/Hash.h"
#include "common/Json.h"
#include "scene/Values.h"

namespace pvmcp {

/// Enough of a data file to tell later whether it is still the same.
struct Fingerprint {
  std::int64_t size = 0;
  std::int64_t seconds = 0;
  std::optional<std::int64_t> nanoseconds; ///< Unknown on a server, and in history format 1.
  Hash content = Hash::None;               ///< None where it was too large to read, or on a server.
  /// Of a file that was not read: its number, and when it last changed in any way.
  std::array<std::int64_t, 2> version{};

  bool isSameFileAs(const Fingerprint& other) const;
  auto tied() const { return std::tie(size, seconds, nanoseconds, content, version); }
};

/// A file that a reader reads, with the pieces that it points at.
struct FileStamp {
  Fingerprint file;
  /// By their paths from the file's folder. Nothing where they could not be found out.
  std::optional<std::map<std::string, std::optional<Fingerprint>>> pieces;

  auto tied() const { return std::tie(file, pieces); }
};

JsonValue toJson(const FileStamp& stamp);
/// Nothing for null, which stands for a missing file.
std::optional<FileStamp> fileStampFromJson(const JsonValue& json);

/// How the file now differs from then, such as "has changed"; "" if it does not.
std::string describeDifference(const std::optional<FileStamp>& then, const std::optional<FileStamp>& now);

} // namespace pvmcp
