#include "history/files/LocalFiles.h"

#include "common/Files.h"
#include "common/platform/Platform.h"
#include "history/files/Pieces.h"

#include <fstream>

namespace pvmcp {
namespace {

constexpr std::size_t kMostFilesRemembered = 100'000;
/// A file that is younger may still change without its time showing it.
constexpr std::int64_t kSettledSeconds = 2;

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

} // namespace

std::optional<Fingerprint> LocalFiles::fingerprint(const std::string& path, std::int64_t& bytesToRead) {
  const std::optional<platform::FileStatus> status = platform::statusOf(path);
  if (!status)
    return std::nullopt;
  Fingerprint print{status->size, status->seconds, status->nanoseconds};
  if (!status->isReadableFile || print.size >= bytesToRead)
    return print;
  bytesToRead -= print.size;
  if (const Fingerprint* known = findIn(read_, path); known && known->isSameFileAs(print))
    return *known;
  print.content = hashOfFile(path, print.size);
  if (read_.size() >= kMostFilesRemembered)
    read_.clear();
  if (nowMs() / 1000 - print.seconds > kSettledSeconds)
    read_[path] = print;
  return print;
}

std::optional<FileStamp> LocalFiles::stamp(const std::string& path, std::int64_t& bytesToRead) {
  const std::optional<Fingerprint> print = fingerprint(path, bytesToRead);
  if (!print)
    return std::nullopt;
  FileStamp stamp{*print};
  auto& pieces = stamp.pieces.emplace();
  for (const fs::path& piece : piecesOf(path))
    pieces[piece.lexically_proximate(fs::path(path).parent_path()).string()] = fingerprint(piece.string(), bytesToRead);
  return stamp;
}

FileStamps LocalFiles::currentStamps(const FileStamps& earlier) {
  std::int64_t bytesToRead = kBytesReadForAReader;
  FileStamps stamps = earlier;
  for (auto& [path, stamp] : stamps) {
    const std::optional<Fingerprint> print = fingerprint(path, bytesToRead);
    stamp = print ? std::optional(FileStamp{*print, stamp ? stamp->pieces : std::nullopt}) : std::nullopt;
    if (stamp && stamp->pieces)
      for (auto& [name, piece] : *stamp->pieces)
        piece = fingerprint((fs::path(path).parent_path() / name).string(), bytesToRead);
  }
  return stamps;
}

Hash LocalFiles::contentOf(const std::string& path) {
  std::int64_t bytesToRead = kBytesReadForAReader;
  return fingerprint(path, bytesToRead).value_or(Fingerprint()).content;
}

} // namespace pvmcp
