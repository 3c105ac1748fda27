#include "common/Files.h"
#include "common/Text.h"
#include "common/platform/Platform.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>
#include <thread>

#include <dlfcn.h>
#include <fcntl.h>
#include <iconv.h>
#include <pthread.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pvmcp::platform {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> terminating{false};

[[noreturn]] void fail(const std::string& action, int code = errno) {
  throw std::system_error(code, std::generic_category(), action);
}

int openPrivate(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
    fail("cannot write " + path.string());
  return descriptor;
}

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

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& added) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry; ++entry)
    if (added.count(std::string(*entry, std::strcspn(*entry, "="))) == 0)
      variables.emplace_back(*entry);
  for (const auto& [name, value] : added)
    variables.push_back(name + "=" + value);
  return variables;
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
  return fs::canonical(isLibrary ? info.dli_fname : "/proc/self/exe");
}

std::optional<fs::path> findProgram(const std::string& name) {
  for (const std::string& folder : split(environment("PATH"), ':'))
    if (const fs::path path = fs::path(folder) / name; access(path.c_str(), X_OK) == 0 && !fs::is_directory(path))
      return path;
  return std::nullopt;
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

std::string randomHex(std::size_t bytes) {
  std::random_device source("/dev/urandom");
  std::string text;
  while (text.size() < 2 * bytes)
    text += "0123456789abcdef"[source() % 16];
  return text;
}

std::optional<std::string> toUtf8(std::string bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail("cannot read " + encoding);
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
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

void writePrivateFile(const fs::path& path, std::string_view content) {
  const fs::path draft = path.string() + "." + randomHex(4) + ".part";
  makePrivateFile(draft);
  try {
    writeFile(draft, content);
    fs::rename(draft, path);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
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

void keepFromChildren(int descriptor) {
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

ProcessLock::ProcessLock(fs::path path)
    : path_(std::move(path)), descriptor_(openPrivate(path_, O_RDWR)), closedInForks_(identityOf(descriptor_)) {
  if (flock(descriptor_, LOCK_EX) != 0) {
    const int code = errno;
    close(descriptor_);
    fail("cannot lock " + path_.string(), code);
  }
}

ProcessLock::~ProcessLock() {
  if (identityOf(path_) == identityOf(descriptor_)) // It may have been deleted, and its name taken by another.
    unlink(path_.c_str());
  close(descriptor_);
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
    sigaction(number, &action, nullptr);
}

bool terminationRequested() {
  return terminating;
}

Process::Process(const std::vector<std::string>& arguments, const Options& options) {
  std::array<int, 2> ends{-1, -1};
  if (options.piped && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("cannot make a pipe");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const fs::path& file) {
    if (file.empty())
      posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, stream);
    else
      posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  };
  if (options.piped) {
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    redirect(STDOUT_FILENO, options.output);
  }
  redirect(STDERR_FILENO, options.errors);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> argumentCopies = arguments;
  std::vector<std::string> variables = environmentWith(options.environment);
  const int code = posix_spawnp(&id_, arguments.at(0).c_str(), &actions, &attributes, pointersTo(argumentCopies).data(),
                                pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  channel_ = ends[0];
  if (options.piped)
    close(ends[1]);
  if (code != 0) {
    if (options.piped)
      close(channel_);
    fail("cannot start " + arguments[0], code);
  }
}

Process::~Process() {
  if (channel_ >= 0)
    close(channel_);
  if (!exitCode_) {
    kill(-id_, SIGTERM);
    if (!wait(5s)) {
      kill(-id_, SIGKILL);
      wait(5s);
    }
  }
}

std::optional<int> Process::wait(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!exitCode_) {
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == id_) {
      kill(-id_, SIGTERM); // What it left behind. Until it is reaped, the group's id cannot be reused.
      waitpid(id_, nullptr, 0);
      exitCode_ = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
    } else if (std::chrono::steady_clock::now() >= deadline) {
      break;
    } else {
      std::this_thread::sleep_for(10ms);
    }
  }
  return exitCode_;
}

void Process::send(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t sent = ::send(channel_, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0)
      fail("cannot write to a child process");
    text.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::optional<std::string> Process::receiveLine() {
  std::array<char, 65536> buffer{};
  while (!contains(received_, "\n")) {
    const ssize_t count = read(channel_, buffer.data(), buffer.size());
    if (count <= 0)
      return std::nullopt;
    received_.append(buffer.data(), static_cast<std::size_t>(count));
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

} // namespace pvmcp::platform
