#include "common/platform/posix/Posix.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <libproc.h>
#include <malloc/malloc.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

namespace pvmcp::platform {
namespace {

/// For the calls of libproc that fill a list, and without one give its size in bytes.
template <typename Item, typename Call>
std::vector<Item> listFrom(Call call) {
  std::vector<Item> items(static_cast<std::size_t>(std::max(call(nullptr, 0), 0)) / sizeof(Item) + 16);
  items.resize(
      static_cast<std::size_t>(std::max(call(items.data(), static_cast<int>(items.size() * sizeof(Item))), 0)) /
      sizeof(Item));
  return items;
}

bool isAt(const Endpoint& end, int port, const in4in6_addr& version4, const in6_addr& version6) {
  const auto* bytes =
      end.address.size() == 4 ? reinterpret_cast<const unsigned char*>(&version4.i46a_addr4) : version6.s6_addr;
  return ntohs(static_cast<std::uint16_t>(port)) == end.port &&
         std::equal(end.address.begin(), end.address.end(), bytes);
}

bool holdsConnection(pid_t process, const Endpoint& from, const Endpoint& to) {
  const auto files = listFrom<proc_fdinfo>(
      [&](void* list, int size) { return proc_pidinfo(process, PROC_PIDLISTFDS, 0, list, size); });
  return std::any_of(files.begin(), files.end(), [&](const proc_fdinfo& file) {
    socket_fdinfo socket{};
    const in_sockinfo& ends = socket.psi.soi_proto.pri_tcp.tcpsi_ini;
    return file.proc_fdtype == PROX_FDTYPE_SOCKET &&
           proc_pidfdinfo(process, file.proc_fd, PROC_PIDFDSOCKETINFO, &socket, sizeof socket) > 0 &&
           socket.psi.soi_kind == SOCKINFO_TCP &&
           isAt(from, ends.insi_lport, ends.insi_laddr.ina_46, ends.insi_laddr.ina_6) &&
           isAt(to, ends.insi_fport, ends.insi_faddr.ina_46, ends.insi_faddr.ina_6);
  });
}

} // namespace

fs::path configFolder() {
  return userFolder() / "Library/Application Support";
}

fs::path defaultStateFolder() {
  return configFolder();
}

fs::path ownExecutable() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  if (proc_pidpath(getpid(), path.data(), path.size()) <= 0)
    fail("cannot find this program's file");
  return path.data();
}

Sharing sharingOf(const fs::path& folder) {
  struct statfs mount {};
  for (fs::path at = fs::absolute(folder); statfs(at.c_str(), &mount) != 0;)
    if (std::exchange(at, at.parent_path()) == "/")
      return Sharing::ThisMachine;
  return (mount.f_flags & MNT_LOCAL) != 0 ? Sharing::ThisMachine : Sharing::Network;
}

void releaseFreedMemory() {
  malloc_zone_pressure_relief(nullptr, 0);
}

fs::path pathOfDescriptor(int descriptor) {
  std::array<char, MAXPATHLEN> path{};
  return fcntl(descriptor, F_GETPATH, path.data()) == 0 ? fs::path(path.data()) : fs::path();
}

fs::path ownProgramAt(const Endpoint& local, const Endpoint& peer) {
  const auto processes =
      listFrom<pid_t>([](void* list, int size) { return proc_listpids(PROC_UID_ONLY, geteuid(), list, size); });
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  for (const pid_t process : processes)
    if (holdsConnection(process, peer, local) && proc_pidpath(process, path.data(), path.size()) > 0)
      return path.data();
  return {};
}

} // namespace pvmcp::platform
