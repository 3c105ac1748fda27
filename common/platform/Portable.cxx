#include "common/Files.h"
#include "common/Text.h"
#include "common/platform/Platform.h"

#include <algorithm>
#include <random>

namespace pvmcp::platform {
namespace {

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

std::optional<fs::path> findProgram(const std::string& name) {
  std::error_code unreadable;
  for (const std::string& folder : split(environment("PATH"), pathListSeparator())) {
    const fs::path path = fs::path(folder) / programFileName(name);
    if (const fs::file_status status = fs::status(path, unreadable);
        fs::is_regular_file(status) && (status.permissions() & fs::perms::owner_exec) != fs::perms::none)
      return path;
  }
  return std::nullopt;
}

std::string randomHex(std::size_t bytes) {
  std::random_device source;
  std::string text;
  while (text.size() < 2 * bytes)
    text += fmt::format("{:08x}", source());
  return text.substr(0, 2 * bytes);
}

Sharing sharingOf(const fs::path& folder, const std::string& mounts) {
  Sharing sharing = Sharing::ThisMachine;
  std::size_t longest = 0;
  for (const std::string& line : split(mounts, '\n')) {
    const Strings fields = split(line, ' ');
    const std::string point = fields.size() < 4 ? "" : replaced(fields[1], "\\040", " ");
    if (!point.empty() && point.size() >= longest &&
        (point == "/" || startsWith(folder.generic_string() + "/", point + "/"))) {
      longest = point.size();
      sharing = sharingOfMount(fields[2], fields[3]);
    }
  }
  return sharing;
}

std::optional<std::string> Process::receiveLine() {
  std::string buffer(65536, '\0');
  while (!contains(received_, "\n")) {
    const std::size_t count = read(buffer.data(), buffer.size());
    if (count == 0)
      return std::nullopt;
    received_.append(buffer, 0, count);
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

} // namespace pvmcp::platform
