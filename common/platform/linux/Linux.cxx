#include "common/Text.h"
#include "common/platform/posix/Posix.h"

#include <fmt/ranges.h>
#include <malloc.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace pvmcp::platform {
namespace {

/// As /proc/net/tcp prints it: each four bytes as a word of this machine.
std::string kernelNotation(const std::vector<unsigned char>& address, std::uint16_t port) {
  std::vector<std::uint32_t> numbers(address.size() / 4);
  std::memcpy(numbers.data(), address.data(), 4 * numbers.size());
  return fmt::format("{:08X}:{:04X}", fmt::join(numbers, ""), port);
}

/// The socket's number if it is this user's, else "".
std::string ownSocket(const char* table, const std::string& from, const std::string& to) {
  std::ifstream sockets(table);
  const std::string established = from + " " + to + " 01 ";
  for (std::string line; std::getline(sockets, line);) {
    const auto at = line.find(established);
    if (at == std::string::npos)
      continue;
    std::istringstream fields(line.substr(at + established.size()));
    std::string skipped;
    std::string number;
    uid_t owner = 0;
    return fields >> skipped >> skipped >> skipped >> owner >> skipped >> number && owner == geteuid() ? number : "";
  }
  return "";
}

fs::path programHolding(const std::string& socket) {
  std::error_code hidden; // Processes end meanwhile, and those of others cannot be looked into.
  const fs::directory_iterator end;
  for (fs::directory_iterator process("/proc", hidden); process != end; process.increment(hidden))
    for (fs::directory_iterator file(process->path() / "fd", hidden); file != end; file.increment(hidden))
      if (fs::read_symlink(*file, hidden) == "socket:[" + socket + "]")
        return fs::read_symlink(process->path() / "exe", hidden);
  return {};
}

} // namespace

fs::path configFolder() {
  return unixLikeConfigFolder();
}

fs::path defaultStateFolder() {
  return userFolder() / ".local/state";
}

fs::path ownExecutable() {
  return "/proc/self/exe";
}

Sharing sharingOf(const fs::path& folder) {
  std::ostringstream mounts;
  mounts << std::ifstream("/proc/mounts").rdbuf();
  std::error_code unreadable;
  return sharingOf(fs::weakly_canonical(folder, unreadable), mounts.str());
}

void releaseFreedMemory() {
  malloc_trim(0);
}

fs::path pathOfDescriptor(int descriptor) {
  std::error_code closed;
  const fs::path path = fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor), closed);
  return path.is_absolute() && identityOf(path) == identityOfDescriptor(descriptor) ? path : fs::path();
}

fs::path ownProgramAt(const Endpoint& local, const Endpoint& peer) {
  const auto asIpv6 = [](const Endpoint& end) {
    std::vector<unsigned char> address = end.address;
    if (address.size() == 4)
      address.insert(address.begin(), {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF});
    return kernelNotation(address, end.port);
  };
  std::string socket =
      ownSocket("/proc/net/tcp", kernelNotation(peer.address, peer.port), kernelNotation(local.address, local.port));
  socket = socket.empty() ? ownSocket("/proc/net/tcp6", asIpv6(peer), asIpv6(local)) : socket;
  return socket.empty() ? fs::path() : programHolding(socket);
}

} // namespace pvmcp::platform
