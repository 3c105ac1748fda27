#pragma once

#include "history/files/LocalFiles.h"

#include <mutex>

namespace pvmcp {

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
