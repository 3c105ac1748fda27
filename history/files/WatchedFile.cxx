#include "history/files/WatchedFile.h"

#include "common/platform/Platform.h"
#include "history/files/Pieces.h"

#include <future>

namespace pvmcp {

Hash WatchedFile::hashOfStatuses() const {
  Strings names;
  if (then_ && then_->pieces)
    for (const auto& [name, piece] : *then_->pieces)
      names.push_back(name);
  names.push_back(path_);
  const fs::path folder = fs::path(path_).parent_path();
  std::future<Strings> growing = std::async(names.size() > 1000 ? std::launch::async : std::launch::deferred,
                                            [this] { return growingPiecesOf(path_); });
  const std::int64_t settled = nowMs() / 1000 - LocalFiles::kSettledSeconds;
  std::vector<std::int64_t> numbers;
  for (const std::optional<platform::FileStatus>& status : platform::statusesIn(folder, names)) {
    if (status && status->seconds >= settled)
      return Hash::None;
    const platform::FileStatus own = status.value_or(platform::FileStatus{-1});
    numbers.insert(numbers.end(), {own.size, own.seconds, own.nanoseconds, own.version[0], own.version[1]});
  }
  numbers.push_back(numberOf(hashOf(join(growing.get(), "/"))));
  return hashOf({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(std::int64_t)});
}

std::string WatchedFile::difference() {
  const std::lock_guard lock(mutex_);
  if (const Hash statuses = hashOfStatuses(); statuses == Hash::None || statuses != statuses_) {
    difference_ = describeDifference(then_, files_.currentStamps({{path_, then_}}).at(path_));
    statuses_ = statuses;
  }
  return difference_;
}

} // namespace pvmcp
