#include "common/Files.h"
#include "common/Text.h"
#include "common/platform/Platform.h"
#include "common/platform/posix/Posix.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace pvmcp::platform {
namespace {

std::atomic<bool> terminating{false};

int openPrivate(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
    fail("cannot write " + path.string());
  return descriptor;
}

} // namespace

fs::path userFolder() {
  if (const std::string home = environment("HOME"); !home.empty())
    return home;
  const passwd* user = getpwuid(geteuid());
  if (!user)
    fail("cannot find the user's folder; set HOME", ENOENT);
  return user->pw_dir;
}

fs::path ownBinary() {
  Dl_info info{};
  const bool isLibrary = dladdr(&terminating, &info) != 0 && endsWith(info.dli_fname, ".so");
  return fs::canonical(isLibrary ? fs::path(info.dli_fname) : ownExecutable());
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::vector<std::string> beginProgram(int count, char** arguments) {
  return {arguments + 1, arguments + count};
}

int processId() {
  return getpid();
}

std::string hostName() {
  std::array<char, 256> name{};
  if (gethostname(name.data(), name.size() - 1) != 0)
    fail("cannot read the host name");
  return name.data();
}

std::tm toLocalTime(std::time_t time) {
  std::tm local{};
  localtime_r(&time, &local);
  return local;
}

void makePrivateFolder(const fs::path& path) {
  if (fs::is_directory(path))
    return;
  if (path.has_relative_path() && path.has_parent_path())
    makePrivateFolder(path.parent_path());
  if (mkdir(path.c_str(), S_IRWXU) != 0 && !(errno == EEXIST && fs::is_directory(path)))
    fail("cannot create " + path.string());
}

void makePrivateFile(const fs::path& path) {
  // Closing any descriptor of a file drops this process's POSIX locks on it, SQLite's among them.
  if (!fs::exists(path))
    close(openPrivate(path, O_WRONLY));
}

void keepFromChildren(SocketHandle socket) {
  fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC);
}

void prepareToListen(SocketHandle socket) {
  const int on = 1;
  if (setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0)
    fail("cannot prepare a socket");
}

ProcessLock::ProcessLock(fs::path path)
    : path_(std::move(path)), handle_(openPrivate(path_, O_RDWR)),
      closedInForks_(identityOfDescriptor(static_cast<int>(handle_))) {
  if (const auto descriptor = static_cast<int>(handle_); flock(descriptor, LOCK_EX) != 0) {
    const int code = errno;
    close(descriptor);
    fail("cannot lock " + path_.string(), code);
  }
}

ProcessLock::~ProcessLock() {
  const auto descriptor = static_cast<int>(handle_);
  if (identityOf(path_) == identityOfDescriptor(descriptor)) // It may have been deleted, and its name taken by another.
    unlink(path_.c_str());
  close(descriptor);
}

bool ProcessLock::isHeld(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  const bool held = flock(descriptor, LOCK_SH | LOCK_NB) != 0;
  close(descriptor);
  return held;
}

std::function<void()> threadWaker() {
  return [thread = pthread_self()] { pthread_kill(thread, SIGURG); };
}

void catchTermination() {
  struct sigaction action {};
  action.sa_handler = [](int) { terminating = true; };
  for (const int number : {SIGTERM, SIGINT, SIGHUP})
    if (struct sigaction old{}; sigaction(number, &action, &old) == 0 && number == SIGHUP && old.sa_handler == SIG_IGN)
      sigaction(number, &old, nullptr); // That is how nohup protects a program.
}

bool terminationRequested() {
  return terminating;
}

fs::path unixLikeConfigFolder() {
  return folderFromVariable("XDG_CONFIG_HOME", userFolder() / ".config");
}

fs::path stateFolder() {
  return folderFromVariable("XDG_STATE_HOME", defaultStateFolder());
}

std::string programFileName(const std::string& name) {
  return name;
}

std::string moduleFileName(const std::string& name) {
  return name + ".so";
}

char pathListSeparator() {
  return ':';
}

bool opensForWriting(long flags) {
  return (flags & (O_WRONLY | O_RDWR | O_CREAT)) != 0;
}

} // namespace pvmcp::platform
