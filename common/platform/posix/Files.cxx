#include "common/platform/posix/Posix.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#ifndef F_OFD_SETLKW
#define F_OFD_SETLKW 91 // The system has had it for longer than its headers.
#endif
#endif

namespace pvmcp::platform {
namespace {

constexpr int kMostDescriptors = 4096;

/// Fixed in size and without a lock, because the child of a fork reads it.
struct ForkSlot {
  std::atomic<bool> isTaken{false};
  FileIdentity file;
};
std::array<ForkSlot, 256> forkSlots;

void letGoInChild() {
  std::signal(SIGTERM, SIG_DFL); // Our handler only sets a flag, so a pool's workers would never end.
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (int descriptor = STDERR_FILENO + 1; descriptor < kMostDescriptors; ++descriptor)
    if (const FileIdentity file = identityOfDescriptor(descriptor); file.number != 0)
      for (const ForkSlot& slot : forkSlots)
        if (slot.isTaken && slot.file == file) // The number stays taken, since its owner may still close it.
          fcntl(dup2(nothing, descriptor), F_SETFD, FD_CLOEXEC);
  close(nothing);
}

FileIdentity identityIn(const struct stat& status) {
  return {static_cast<std::uint64_t>(status.st_dev), status.st_ino};
}

FileStatus statusIn(const struct stat& status, bool isReadableFile) {
  const std::int64_t changed = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
  return {status.st_size,
          status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec,
          isReadableFile,
          {static_cast<std::int64_t>(status.st_ino), changed}};
}

int setByteLock(int descriptor, short type, std::int64_t offset, std::int64_t length) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = offset;
  range.l_len = length;
  return fcntl(descriptor, F_OFD_SETLKW, &range);
}

} // namespace

FileIdentity identityOf(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? identityIn(status) : FileIdentity{};
}

FileIdentity identityOfSocket(SocketHandle socket) {
  return identityOfDescriptor(static_cast<int>(socket));
}

FileIdentity identityOfDescriptor(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? identityIn(status) : FileIdentity{};
}

std::optional<FileStatus> statusOf(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0)
    return std::nullopt;
  return statusIn(status, S_ISREG(status.st_mode) && access(path.c_str(), R_OK) == 0);
}

std::vector<std::optional<FileStatus>> statusesIn(const fs::path& folder, const std::vector<std::string>& names) {
  const int start = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  std::vector<std::optional<FileStatus>> found(names.size());
  for (std::size_t i = 0; i < names.size(); ++i)
    if (struct stat status{};
        (start < 0 ? stat((folder / names[i]).c_str(), &status) : fstatat(start, names[i].c_str(), &status, 0)) == 0)
      found[i] = statusIn(status, false);
  close(start);
  return found;
}

ClosedInForks::ClosedInForks(const FileIdentity& file) {
  static std::once_flag installed;
  std::call_once(installed, [] { pthread_atfork(nullptr, nullptr, letGoInChild); });
  while (slot_ < forkSlots.size() && forkSlots[slot_].isTaken.exchange(true))
    ++slot_;
  if (slot_ < forkSlots.size()) // Only a flood of connections, which are about to be refused, finds none.
    forkSlots[slot_].file = file;
}

ClosedInForks::~ClosedInForks() {
  if (slot_ < forkSlots.size()) {
    forkSlots[slot_].file = {};
    forkSlots[slot_].isTaken = false;
  }
}

SharedByteLock::SharedByteLock(const fs::path& path, std::int64_t offset, std::int64_t length)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0 || setByteLock(descriptor_, F_RDLCK, offset, length) != 0) {
    const int code = errno;
    close(descriptor_);
    fail("cannot lock " + path.string(), code);
  }
}

SharedByteLock::~SharedByteLock() {
  close(descriptor_);
}

void SharedByteLock::unlock() const {
  setByteLock(descriptor_, F_UNLCK, 0, 0);
}

} // namespace pvmcp::platform
