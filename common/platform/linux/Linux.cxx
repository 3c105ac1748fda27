#include "common/Text.h"
#include "common/platform/posix/Posix.h"

#include <malloc.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <sstream>

namespace pvmcp::platform {
namespace {

/// As /proc/net/tcp prints it: each four bytes as a word of this machine.
std::string kernelNotation(const std::vector<unsigned char>& address, std::uint16_t port) {
  std::array<char, 16> digits{};
  std::string text;
  for (std::size_t at = 0; at + 4 <= address.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &address[at], 4);
    std::snprintf(digits.data(), digits.size(), "%08X", word);
    text += digits.data();
  }
  std::snprintf(digits.data(), digits.size(), ":%04X", port);
  return text + digits.data();
}

bool ownsSocket(const char* table, const std::string& from, const std::string& to) {
  std::ifstream sockets(table);
  const std::string established = from + " " + to + " 01 ";
  for (std::string line; std::getline(sockets, line);) {
    const auto at = line.find(established);
    if (at == std::string::npos)
      continue;
    std::istringstream fields(line.substr(at + established.size()));
    std::string skipped;
    uid_t owner = 0;
    return fields >> skipped >> skipped >> skipped >> owner && owner == geteuid();
  }
  return false;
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

bool isOwnConnection(const Endpoint& local, const Endpoint& peer) {
  const auto asIpv6 = [](const Endpoint& end) {
    std::vector<unsigned char> address = end.address;
    if (address.size() == 4)
      address.insert(address.begin(), {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF});
    return kernelNotation(address, end.port);
  };
  return ownsSocket("/proc/net/tcp", kernelNotation(peer.address, peer.port),
                    kernelNotation(local.address, local.port)) ||
         ownsSocket("/proc/net/tcp6", asIpv6(peer), asIpv6(local));
}

} // namespace pvmcp::platform
