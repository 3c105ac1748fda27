#pragma once

#include "common/Text.h"
#include "scene/Record.h"

#include <mutex>

namespace pvmcp {

/// Takes the fingerprints of this machine's files. It reads a file again only if its size or one of its times has
/// changed.
class LocalFiles {
public:
  /// Beyond this much for one reader, a file is known by its size and its time alone.
  static constexpr std::int64_t kBytesReadForAReader = 64 << 20;
  /// A file that is younger may still change without its time showing it.
  static constexpr std::int64_t kSettledSeconds = 2;

  /// Nothing for a missing file. Its content is read if it fits in `bytesToRead`, which is then reduced.
  std::optional<Fingerprint> fingerprint(const std::string& path, std::int64_t& bytesToRead);
  /// With the pieces that it points at.
  std::optional<FileStamp> stamp(const std::string& path, std::int64_t& bytesToRead);
  /// The same files and pieces as they are now. Of new pieces, it looks only for further times and restarts.
  FileStamps currentStamps(const FileStamps& earlier);
  /// None for a file that is missing, or too large to read.
  Hash contentOf(const std::string& path);

private:
  std::map<std::string, Fingerprint> read_;
};

/// A file with its pieces, as a result has read it. While none of them is touched, a check costs one `stat` each.
class WatchedFile {
public:
  WatchedFile(std::string path, std::optional<FileStamp> then) : path_(std::move(path)), then_(std::move(then)) {}

  const std::optional<FileStamp>& then() const { return then_; }
  /// How it differs now, as `describeDifference` says it. Safe on any thread.
  std::string difference();

private:
  /// None while a file is so young that it could change again without its times showing that.
  Hash hashOfStatuses() const;

  const std::string path_;
  const std::optional<FileStamp> then_;
  std::mutex mutex_;
  LocalFiles files_;
  Hash statuses_ = Hash::None; ///< When `difference_` was found.
  std::string difference_;
};

} // namespace pvmcp
