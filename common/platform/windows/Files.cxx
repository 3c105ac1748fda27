#include "common/Text.h"
#include "common/platform/windows/Win32.h"

#include <io.h>
#include <sddl.h>

#include <array>

namespace pvmcp::platform {
namespace {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::int64_t kTicksPerSecond = 10'000'000;
constexpr std::int64_t kSecondsFrom1601To1970 = 11'644'473'600;

/// Access for this user alone, whatever the folder would hand down.
class OwnerOnly {
public:
  OwnerOnly() {
    const std::wstring rule = L"D:P(A;OICI;FA;;;" + userOf(GetCurrentProcess()) + L")";
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1,
                                                              &attributes.lpSecurityDescriptor, nullptr))
      fail("cannot tell who this user is");
  }
  ~OwnerOnly() { LocalFree(attributes.lpSecurityDescriptor); }
  OwnerOnly(const OwnerOnly&) = delete;
  OwnerOnly& operator=(const OwnerOnly&) = delete;

  SECURITY_ATTRIBUTES attributes{sizeof(SECURITY_ATTRIBUTES), nullptr, FALSE};
};

Handle openExisting(const fs::path& path, DWORD access) {
  return own(CreateFileW(path.c_str(), access, kShareAll, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

Handle openOrCreatePrivate(const fs::path& path) {
  OwnerOnly ownerOnly;
  Handle file = own(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, kShareAll, &ownerOnly.attributes,
                                OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!file)
    fail("cannot write " + path.string());
  return file;
}

std::optional<BY_HANDLE_FILE_INFORMATION> informationOn(const fs::path& path) {
  BY_HANDLE_FILE_INFORMATION information{};
  const Handle file = openExisting(path, 0);
  return file && GetFileInformationByHandle(file.get(), &information) ? std::optional(information) : std::nullopt;
}

std::int64_t joined(DWORD high, DWORD low) {
  return static_cast<std::int64_t>(std::uint64_t{high} << 32U | low);
}

bool lockFirstByte(HANDLE file, DWORD flags) {
  OVERLAPPED start{};
  return LockFileEx(file, flags, 0, 1, 0, &start) != 0;
}

} // namespace

void makePrivateFolder(const fs::path& path) {
  if (fs::is_directory(path))
    return;
  if (path.has_relative_path() && path.has_parent_path())
    makePrivateFolder(path.parent_path());
  OwnerOnly ownerOnly;
  if (!CreateDirectoryW(path.c_str(), &ownerOnly.attributes))
    if (const DWORD code = GetLastError(); !fs::is_directory(path))
      fail("cannot create " + path.string(), code);
}

void makePrivateFile(const fs::path& path) {
  if (!fs::exists(path))
    openOrCreatePrivate(path);
}

FileIdentity identityOf(const fs::path& path) {
  const auto file = informationOn(path);
  return file ? FileIdentity{file->dwVolumeSerialNumber,
                             static_cast<std::uint64_t>(joined(file->nFileIndexHigh, file->nFileIndexLow))}
              : FileIdentity{};
}

FileIdentity identityOfSocket(SocketHandle socket) {
  return {0, socket};
}

fs::path pathOfDescriptor(int descriptor) {
  std::wstring path(kLongestPath, L'\0');
  path.resize(
      GetFinalPathNameByHandleW(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)), path.data(), kLongestPath, 0));
  const std::string text = fromWide(path);
  return replaced(replaced(text, R"(\\?\UNC)", "\\"), R"(\\?\)", "");
}

std::optional<FileStatus> statusOf(const fs::path& path) {
  const auto file = informationOn(path);
  if (!file)
    return std::nullopt;
  const std::int64_t ticks = joined(file->ftLastWriteTime.dwHighDateTime, file->ftLastWriteTime.dwLowDateTime);
  return FileStatus{joined(file->nFileSizeHigh, file->nFileSizeLow), ticks / kTicksPerSecond - kSecondsFrom1601To1970,
                    ticks % kTicksPerSecond * 100,
                    (file->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0 && openExisting(path, GENERIC_READ)};
}

std::vector<std::optional<FileStatus>> statusesIn(const fs::path& folder, const std::vector<std::string>& names) {
  std::vector<std::optional<FileStatus>> found;
  for (const std::string& name : names)
    found.push_back(statusOf(folder / name));
  return found;
}

// Windows has no forks.
ClosedInForks::ClosedInForks(const FileIdentity&) {}
ClosedInForks::~ClosedInForks() = default;

// There, a lock belongs to its handle, so SQLite's own holds whatever else is closed.
SharedByteLock::SharedByteLock(const fs::path&, std::int64_t, std::int64_t) {}
SharedByteLock::~SharedByteLock() = default;
void SharedByteLock::unlock() const {}

Sharing sharingOf(const fs::path& folder) {
  std::wstring volume(kLongestPath, L'\0');
  const bool isRemote = GetVolumePathNameW(fs::absolute(folder).c_str(), volume.data(), kLongestPath) &&
                        GetDriveTypeW(volume.c_str()) == DRIVE_REMOTE;
  return isRemote ? Sharing::Network : Sharing::ThisMachine;
}

ProcessLock::ProcessLock(fs::path path) : path_(std::move(path)), handle_(0), closedInForks_({}) {
  Handle file = openOrCreatePrivate(path_);
  if (!lockFirstByte(file.get(), LOCKFILE_EXCLUSIVE_LOCK))
    fail("cannot lock " + path_.string());
  handle_ = reinterpret_cast<std::intptr_t>(file.release());
}

ProcessLock::~ProcessLock() {
  DeleteFileW(path_.c_str());
  CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

bool ProcessLock::isHeld(const fs::path& path) {
  const Handle file = openExisting(path, GENERIC_READ);
  return file && !lockFirstByte(file.get(), LOCKFILE_FAIL_IMMEDIATELY);
}

} // namespace pvmcp::platform
