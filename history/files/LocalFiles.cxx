#include "history/files/LocalFiles.h"

#include "common/Files.h"
#include "common/platform/Platform.h"
#include "history/files/Patterns.h"
#include "history/files/Pieces.h"

#include <fstream>
#include <future>

namespace pvmcp {
namespace {

constexpr std::size_t kMostFilesRemembered = 100'000;

/// A large file is hashed block by block, so that it need not fit in memory.
Hash hashOfFile(const std::string& path, std::int64_t size) {
  if (size <= LocalFiles::kBytesReadForAReader)
    return hashOf(readFile(path));
  std::string block(std::size_t{8} << 20U, '\0');
  std::string hashes;
  std::ifstream file(fs::path(path), std::ios::binary);
  while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
    hashes += fmt::format("{} ", hashOf({block.data(), static_cast<std::size_t>(file.gcount())}));
  return hashOf(hashes);
}

FileStamp stampOfPattern(const std::string& pattern) {
  FileStamp stamp;
  auto& matches = stamp.pieces.emplace();
  matches[""] = Fingerprint(); // No pieces at all would mean that they are not known.
  for (const std::string& path : expandPattern(pattern)) {
    std::error_code missing;
    if (const std::string real = fs::canonical(path, missing).string(); !missing && isUtf8(real))
      matches[real] = Fingerprint();
  }
  return stamp;
}

} // namespace

std::optional<Fingerprint> LocalFiles::fingerprint(const std::string& path, std::int64_t& bytesToRead) {
  const std::optional<platform::FileStatus> status = platform::statusOf(path);
  if (!status)
    return std::nullopt;
  Fingerprint print{status->size, status->seconds, status->nanoseconds};
  if (!status->isReadableFile)
    return print;
  print.version = status->version;
  if (print.size >= bytesToRead)
    return print;
  bytesToRead -= print.size;
  const Fingerprint* known = findIn(read_, path);
  const bool isKnown = known && known->version == print.version && known->isSameFileAs(print);
  print.content = isKnown ? known->content : hashOfFile(path, print.size);
  if (read_.size() >= kMostFilesRemembered)
    read_.clear();
  if (nowMs() / 1000 - print.seconds > kSettledSeconds)
    read_[path] = print;
  print.version = {};
  return print;
}

std::optional<FileStamp> LocalFiles::stamp(const std::string& path, std::int64_t& bytesToRead) {
  if (startsWith(path, kPatternMark))
    return stampOfPattern(path.substr(kPatternMark.size()));
  const std::optional<Fingerprint> print = fingerprint(path, bytesToRead);
  if (!print)
    return std::nullopt;
  FileStamp stamp{*print};
  auto& pieces = stamp.pieces.emplace();
  for (const fs::path& piece : piecesOf(path))
    pieces[piece.lexically_proximate(fs::path(path).parent_path()).string()] = fingerprint(piece.string(), bytesToRead);
  if (pieces.empty() && mayHavePieces(path)) // No pieces at all would mean that they are not known.
    pieces[fs::path(path).filename().string()] = print;
  return stamp;
}

FileStamps LocalFiles::currentStamps(const FileStamps& earlier) {
  std::int64_t bytesToRead = kBytesReadForAReader;
  FileStamps stamps = earlier;
  for (auto& [path, stamp] : stamps) {
    if (startsWith(path, kPatternMark)) {
      stamp = this->stamp(path, bytesToRead);
      continue;
    }
    const std::optional<Fingerprint> print = fingerprint(path, bytesToRead);
    stamp = print ? std::optional(FileStamp{*print, stamp ? stamp->pieces : std::nullopt}) : std::nullopt;
    if (!stamp || !stamp->pieces)
      continue;
    auto& pieces = *stamp->pieces;
    for (const std::string& name : growingPiecesOf(path))
      if (const auto next = pieces.lower_bound(name + "/");
          next == pieces.end() || !startsWith(next->first, name + "/"))
        pieces.try_emplace(name);
    const std::string folder = (fs::path(path).parent_path() / "").string();
    for (auto& [name, piece] : pieces)
      piece = fingerprint(fs::path(name).is_absolute() ? name : folder + name, bytesToRead);
  }
  return stamps;
}

Hash LocalFiles::contentOf(const std::string& path) {
  std::int64_t bytesToRead = kBytesReadForAReader;
  return fingerprint(path, bytesToRead).value_or(Fingerprint()).content;
}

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
