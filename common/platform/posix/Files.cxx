#include "common/Text.h"
#include "common/platform/Platform.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <mutex>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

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
    if (const FileIdentity file = identityOf(descriptor); file.number != 0)
      for (const ForkSlot& slot : forkSlots)
        if (slot.isTaken && slot.file == file)
          dup3(nothing, descriptor, O_CLOEXEC); // The number stays taken, since its owner may still close it.
  close(nothing);
}

int setByteLock(int descriptor, short type, std::int64_t offset, std::int64_t length) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = offset;
  range.l_len = length;
  return fcntl(descriptor, F_OFD_SETLKW, &range);
}

bool hasAnyOf(const std::string& list, std::initializer_list<const char*> items) {
  return std::any_of(items.begin(), items.end(),
                     [&](const char* item) { return contains("," + list + ",", "," + std::string(item) + ","); });
}

Sharing sharingOfMount(const std::string& type, const std::string& options) {
  if (hasAnyOf(type, {"afs", "fuse.sshfs", "9p"}))
    return Sharing::NetworkWithoutLocks;
  if (!hasAnyOf(type, {"nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph", "cifs", "smb3", "panfs", "wekafs", "gfs2",
                       "ocfs2", "fuse.glusterfs", "fuse.ceph-fuse"}))
    return Sharing::ThisMachine;
  // BeeGFS keeps locks to one machine unless its client is told otherwise, which the mount does not show.
  const bool lacksLocks = type == "beegfs" || hasAnyOf(options, {"nolock", "local_lock=all", "local_lock=posix",
                                                                 "local_lock=flock", "localflock", "noflock", "nobrl"});
  return lacksLocks ? Sharing::NetworkWithoutLocks : Sharing::Network;
}

} // namespace

FileIdentity identityOf(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? FileIdentity{status.st_dev, status.st_ino} : FileIdentity{};
}

FileIdentity identityOf(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? FileIdentity{status.st_dev, status.st_ino} : FileIdentity{};
}

std::optional<FileStatus> statusOf(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0)
    return std::nullopt;
  return FileStatus{status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                    S_ISREG(status.st_mode) && access(path.c_str(), R_OK) == 0};
}

fs::path pathOfDescriptor(int descriptor) {
  std::error_code closed;
  const fs::path path = fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor), closed);
  return path.is_absolute() && identityOf(path) == identityOf(descriptor) ? path : fs::path();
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
    throw std::system_error(code, std::generic_category(), "cannot lock " + path.string());
  }
}

SharedByteLock::~SharedByteLock() {
  close(descriptor_);
}

void SharedByteLock::unlock() const {
  setByteLock(descriptor_, F_UNLCK, 0, 0);
}

Sharing sharingOf(const fs::path& folder) {
  std::ostringstream mounts;
  mounts << std::ifstream("/proc/mounts").rdbuf();
  std::error_code unreadable;
  return sharingOf(fs::weakly_canonical(folder, unreadable), mounts.str());
}

Sharing sharingOf(const fs::path& folder, const std::string& mounts) {
  Sharing sharing = Sharing::ThisMachine;
  std::size_t longest = 0;
  for (const std::string& line : split(mounts, '\n')) {
    const Strings fields = split(line, ' ');
    const std::string point = fields.size() < 4 ? "" : replaced(fields[1], "\\040", " ");
    if (!point.empty() && point.size() >= longest && (point == "/" || startsWith(folder.string() + "/", point + "/"))) {
      longest = point.size();
      sharing = sharingOfMount(fields[2], fields[3]);
    }
  }
  return sharing;
}

void releaseFreedMemory() {
  malloc_trim(0);
}

} // namespace pvmcp::platform
