#include "common/Files.h"
#include "common/Text.h"
#include "common/platform/windows/Win32.h"

#include <ws2tcpip.h> // iphlpapi.h looks for it.

#include <fcntl.h>
#include <io.h>
#include <iphlpapi.h>
#include <malloc.h>
#include <sddl.h>
#include <shellapi.h>

#include <array>
#include <atomic>
#include <cstring>

namespace pvmcp::platform {
namespace {

std::atomic<bool> terminating{false};

bool isAt(const Endpoint& end, const void* address, DWORD port) {
  return ntohs(static_cast<u_short>(port)) == end.port &&
         std::memcmp(address, end.address.data(), end.address.size()) == 0;
}

/// The process that holds the first connection which fits, or 0.
template <typename Table, typename Fits>
DWORD ownerOfConnection(ULONG family, Fits fits) {
  std::vector<DWORD> room(1024);
  for (;;) {
    auto size = static_cast<DWORD>(room.size() * sizeof(DWORD));
    const DWORD code = GetExtendedTcpTable(room.data(), &size, FALSE, family, TCP_TABLE_OWNER_PID_ALL, 0);
    if (code == NO_ERROR)
      break;
    if (code != ERROR_INSUFFICIENT_BUFFER)
      return 0;
    room.resize(size / sizeof(DWORD) + 1024);
  }
  const auto* table = reinterpret_cast<const Table*>(room.data());
  const auto* end = table->table + table->dwNumEntries;
  const auto* row = std::find_if(table->table, end, fits);
  return row == end ? 0 : row->dwOwningPid;
}

} // namespace

std::wstring toWide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string fromWide(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  const auto size = static_cast<int>(wide.size());
  text.resize(static_cast<std::size_t>(
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr)));
  return text;
}

std::wstring userOf(HANDLE process) {
  HANDLE opened = nullptr;
  const Handle token = own(OpenProcessToken(process, TOKEN_QUERY, &opened) ? opened : nullptr);
  std::array<TOKEN_USER, 8> user{}; // Its identifier follows it.
  DWORD size = 0;
  wchar_t* text = nullptr;
  if (!token || !GetTokenInformation(opened, TokenUser, user.data(), sizeof user, &size) ||
      !ConvertSidToStringSidW(user[0].User.Sid, &text))
    return L"";
  return std::unique_ptr<wchar_t, decltype(&LocalFree)>(text, LocalFree).get();
}

fs::path userFolder() {
  if (environment("USERPROFILE").empty())
    fail("cannot find the user's folders; set USERPROFILE", ERROR_PATH_NOT_FOUND);
  return environment("USERPROFILE");
}

fs::path configFolder() {
  return folderFromVariable("APPDATA", userFolder() / "AppData/Roaming");
}

fs::path unixLikeConfigFolder() {
  return configFolder();
}

fs::path defaultStateFolder() {
  return userFolder() / "AppData/Local";
}

fs::path stateFolder() {
  return folderFromVariable("LOCALAPPDATA", defaultStateFolder());
}

std::string programFileName(const std::string& name) {
  return name + ".exe";
}

std::string moduleFileName(const std::string& name) {
  return name + ".dll";
}

char pathListSeparator() {
  return ';';
}

bool opensForWriting(long flags) {
  return (flags & (_O_WRONLY | _O_RDWR | _O_CREAT)) != 0;
}

fs::path ownBinary() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<LPCWSTR>(&terminating), &module);
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), kLongestPath));
  return path;
}

std::string environment(const char* name) {
  const wchar_t* value = _wgetenv(toWide(name).c_str());
  return value ? fromWide(value) : "";
}

std::vector<std::string> beginProgram(int, char**) {
  for (const int stream : {0, 1})
    _setmode(stream, _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide(CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i)
    arguments.push_back(fromWide(wide.get()[i]));
  return arguments;
}

int processId() {
  return static_cast<int>(GetCurrentProcessId());
}

std::string hostName() {
  std::array<wchar_t, 256> name{};
  DWORD size = name.size();
  if (!GetComputerNameExW(ComputerNameDnsHostname, name.data(), &size))
    fail("cannot read the host name");
  return fromWide(name.data());
}

std::tm toLocalTime(std::time_t time) {
  std::tm local{};
  localtime_s(&local, &time);
  return local;
}

fs::path ownProgramAt(const Endpoint& local, const Endpoint& peer) {
  const DWORD owner =
      peer.address.size() == 4
          ? ownerOfConnection<MIB_TCPTABLE_OWNER_PID>(AF_INET,
                                                      [&](const MIB_TCPROW_OWNER_PID& row) {
                                                        return isAt(peer, &row.dwLocalAddr, row.dwLocalPort) &&
                                                               isAt(local, &row.dwRemoteAddr, row.dwRemotePort);
                                                      })
          : ownerOfConnection<MIB_TCP6TABLE_OWNER_PID>(AF_INET6, [&](const MIB_TCP6ROW_OWNER_PID& row) {
              return isAt(peer, row.ucLocalAddr, row.dwLocalPort) && isAt(local, row.ucRemoteAddr, row.dwRemotePort);
            });
  const Handle process = own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, owner));
  const std::wstring user = process ? userOf(process.get()) : L"";
  std::wstring path(kLongestPath, L'\0');
  DWORD size = kLongestPath;
  const bool isOwn = !user.empty() && user == userOf(GetCurrentProcess());
  return isOwn && QueryFullProcessImageNameW(process.get(), 0, path.data(), &size) ? path.substr(0, size) : L"";
}

void keepFromChildren(SocketHandle socket) {
  SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}

void prepareToListen(SocketHandle socket) {
  const BOOL on = TRUE; // SO_REUSEADDR would share the port with whoever has it.
  if (setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof on) != 0)
    fail("cannot prepare a socket");
}

void releaseFreedMemory() {
  _heapmin();
}

std::function<void()> threadWaker() {
  // This ends reads and writes that block. Python's own waits are ended from system.py.
  return [thread = std::shared_ptr<void>(own(OpenThread(THREAD_TERMINATE, FALSE, GetCurrentThreadId())))] {
    CancelSynchronousIo(thread.get());
  };
}

void catchTermination() {
  static const std::function<void()> wake = threadWaker();
  SetConsoleCtrlHandler(
      [](DWORD) -> BOOL {
        terminating = true;
        wake();
        return TRUE;
      },
      TRUE);
}

bool terminationRequested() {
  return terminating;
}

} // namespace pvmcp::platform
