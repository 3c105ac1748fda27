#include "common/platform/posix/Posix.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace pvmcp::platform {
namespace {

using namespace std::chrono_literals;

// It leads the program's process group, and waits on a pipe that only we hold open. No handler of ours could do its
// work, since none runs on SIGKILL.
constexpr const char* kGuardian = "trap '' TERM; read -r _; kill -s TERM 0; sleep 3; kill -s KILL 0";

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

/// Two connected ends, which no program inherits but through a redirection.
class Channel {
public:
  Channel() {
#ifdef SOCK_CLOEXEC
    constexpr int kType = SOCK_STREAM | SOCK_CLOEXEC;
#else
    constexpr int kType = SOCK_STREAM;
#endif
    if (socketpair(AF_UNIX, kType, 0, ends_.data()) != 0)
      fail("cannot make a pipe");
    for (const int end : ends_)
      keepFromChildren(static_cast<SocketHandle>(end));
    inForks_.emplace(identityOfDescriptor(ours()));
  }
  ~Channel() {
    close(ours());
    closeTheirs();
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  int ours() const {
    return ends_[0];
  }
  int theirs() const {
    return ends_[1];
  }
  void closeTheirs() {
    close(std::exchange(ends_[1], -1));
  }

private:
  std::array<int, 2> ends_{};
  std::optional<ClosedInForks> inForks_;
};

namespace {

constexpr pid_t kNewSession = -1;

/// In that group, or for 0 in a new one. The channel takes standard input, and output too if it is `piped`.
pid_t spawn(std::vector<std::string> arguments, const Process::Options& options, Channel* channel, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const fs::path& file) {
    if (file.empty())
      posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, stream);
    else
      posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  };
  if (channel)
    posix_spawn_file_actions_adddup2(&actions, channel->theirs(), STDIN_FILENO);
  else
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (channel && options.piped)
    posix_spawn_file_actions_adddup2(&actions, channel->theirs(), STDOUT_FILENO);
  else
    redirect(STDOUT_FILENO, options.output);
  redirect(STDERR_FILENO, options.errors);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, group == kNewSession ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  std::vector<std::string> variables = environmentWith(options.environment);
  pid_t id = 0;
  const int code = posix_spawnp(&id, arguments.at(0).c_str(), &actions, &attributes, pointersTo(arguments).data(),
                                pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (code != 0)
    fail("cannot start " + arguments[0], code);
  if (channel)
    channel->closeTheirs();
  return id;
}

} // namespace

void startDetached(const std::vector<std::string>& arguments, const fs::path& log) {
  spawn(arguments, {{}, log, log}, nullptr, kNewSession);
}

bool writesErrorsToTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

struct Process::Native {
  Channel lifeline;
  /// Until the guardian is reaped, no other group can get this number.
  pid_t group = spawn({"/bin/sh", "-c", kGuardian}, {{}, "/dev/null", "/dev/null"}, &lifeline, 0);
  std::optional<Channel> channel;
  pid_t id = 0;

  ~Native() {
    kill(-group, SIGKILL);
    waitpid(group, nullptr, 0);
  }
};

Process::Process(const std::vector<std::string>& arguments, const Options& options)
    : native_(std::make_unique<Native>()) {
  native_->id = spawn(arguments, options, options.piped ? &native_->channel.emplace() : nullptr, native_->group);
}

Process::~Process() {
  native_->channel.reset();
  if (!exitCode_)
    kill(-native_->group, SIGTERM);
  if (!wait(5s)) {
    kill(-native_->group, SIGKILL);
    wait(5s);
  }
}

std::optional<int> Process::wait(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!exitCode_) {
    if (int status = 0; waitpid(native_->id, &status, WNOHANG) == native_->id) {
      kill(-native_->group, SIGTERM); // What it left behind.
      exitCode_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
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
    const ssize_t sent = ::send(native_->channel.value().ours(), text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0)
      fail("cannot write to a child process");
    text.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::size_t Process::read(char* bytes, std::size_t most) const {
  return static_cast<std::size_t>(std::max<ssize_t>(::read(native_->channel.value().ours(), bytes, most), 0));
}

} // namespace pvmcp::platform
