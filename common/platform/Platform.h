#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Every call that depends on the operating system. Failures throw std::system_error.
namespace pvmcp::platform {

namespace fs = std::filesystem;

fs::path userFolder();
/// Where programs keep their settings and their state. The default one ignores what the user may have chosen.
fs::path configFolder();
fs::path defaultStateFolder();
fs::path stateFolder();
/// For programs that keep to ~/.config on macOS too.
fs::path unixLikeConfigFolder();
std::string programFileName(const std::string& name);
/// The file of a plugin or another library that is loaded at run time.
std::string moduleFileName(const std::string& name);
/// Between the folders in a variable such as PATH.
char pathListSeparator();
/// For the flags of `open`.
bool opensForWriting(long flags);
/// The executable or library that this code is linked into.
fs::path ownBinary();
std::optional<fs::path> findProgram(const std::string& name);
/// The variable's value, or "" where it is unset. It is in UTF-8, as all text here is.
std::string environment(const char* name);
/// Gives `main` its arguments in UTF-8, and standard streams that change no byte.
std::vector<std::string> beginProgram(int count, char** arguments);
int processId();
std::string hostName();
std::tm toLocalTime(std::time_t time);
std::string randomHex(std::size_t bytes);

/// Creates the folder where it is missing, for its owner alone.
void makePrivateFolder(const fs::path& path);
/// Creates the file where it is missing, for its owner alone.
void makePrivateFile(const fs::path& path);

using SocketHandle = std::uintptr_t;

struct Endpoint {
  std::vector<unsigned char> address; ///< 4 or 16 bytes, in network order.
  std::uint16_t port = 0;
};
/// The program of this user's that holds the `peer` end of a loopback connection. Empty if none is seen to.
fs::path ownProgramAt(const Endpoint& local, const Endpoint& peer);
/// Keeps a socket out of the programs that steps start, which would otherwise hold it open.
void keepFromChildren(SocketHandle socket);
/// Lets it bind a port that was in use a moment ago, but none that is in use now.
void prepareToListen(SocketHandle socket);

/// What a path or a descriptor leads to, whatever it is called now.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t number = 0;

  bool operator==(const FileIdentity& other) const { return device == other.device && number == other.number; }
};
/// All zero where there is no such file.
FileIdentity identityOf(const fs::path& path);
FileIdentity identityOfSocket(SocketHandle socket);
/// Empty if the descriptor is no file or folder.
fs::path pathOfDescriptor(int descriptor);

struct FileStatus {
  std::int64_t size = 0;
  std::int64_t seconds = 0; ///< Of the last write, since 1970.
  std::int64_t nanoseconds = 0;
  bool isReadableFile = false;
  /// The file's number, and when anything about it last changed, which a program cannot set back. 0 on Windows.
  std::array<std::int64_t, 2> version{};
};
std::optional<FileStatus> statusOf(const fs::path& path);
/// The same for many files, by their paths from a folder, but quicker. It leaves `isReadableFile` unset.
std::vector<std::optional<FileStatus>> statusesIn(const fs::path& folder, const std::vector<std::string>& names);

/// While this lives, a forked child lets go of the file or socket at once. It would otherwise hold our port and
/// our locks after we have ended.
class ClosedInForks {
public:
  explicit ClosedInForks(const FileIdentity& file);
  ~ClosedInForks();
  ClosedInForks(const ClosedInForks&) = delete;
  ClosedInForks& operator=(const ClosedInForks&) = delete;

private:
  std::size_t slot_ = 0;
};

/// A shared lock on some bytes of a file. Unlike SQLite's, it holds when other code closes that file.
class SharedByteLock {
public:
  SharedByteLock(const fs::path& path, std::int64_t offset, std::int64_t length);
  /// Closes the file, which drops the locks that SQLite has on it in this process.
  ~SharedByteLock();
  SharedByteLock(const SharedByteLock&) = delete;
  SharedByteLock& operator=(const SharedByteLock&) = delete;

  void unlock() const;

private:
  int descriptor_ = -1;
};

enum class Sharing {
  ThisMachine,
  Network,             ///< Other machines may use it, and see our locks.
  NetworkWithoutLocks, ///< Other machines may use it, and do not.
};
/// For a folder, which need not exist yet.
Sharing sharingOf(const fs::path& folder);
/// The same, from the text of a table of mounts as /proc/mounts has it.
Sharing sharingOf(const fs::path& folder, const std::string& mounts);

/// Gives the memory that has been freed back to the system.
void releaseFreedMemory();

/// A sign of life that the system takes back when its process ends, however it ends.
class ProcessLock {
public:
  explicit ProcessLock(fs::path path);
  ~ProcessLock();
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;

  static bool isHeld(const fs::path& path);

private:
  fs::path path_;
  std::intptr_t handle_;
  ClosedInForks closedInForks_;
};

/// A function that any thread can call to interrupt the sleeps and waits of the thread that made it. Careless C
/// code takes that for a failure, so it is for stopping alone.
std::function<void()> threadWaker();

/// From now on SIGTERM, SIGINT and SIGHUP, or the console's events, only make `terminationRequested` true.
void catchTermination();
bool terminationRequested();
/// Whether a person sees our standard error, in a terminal.
bool writesErrorsToTerminal();

/// Starts a program that goes on after our process has ended. Its output is added to the log.
void startDetached(const std::vector<std::string>& arguments, const fs::path& log);

/// A program which ends, and all that it has started, with this object or with our process, however that ends.
class Process {
public:
  struct Options {
    std::map<std::string, std::string> environment; ///< Added to ours.
    fs::path output;                                ///< Takes stdout. Empty: our stderr.
    fs::path errors;                                ///< Takes stderr. Empty: our stderr.
    bool piped = false;                             ///< Talk to it with `send` and `receiveLine` instead.
  };

  Process(const std::vector<std::string>& arguments, const Options& options);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The exit code (128 + N for signal N), or nothing if it still runs after `patience`.
  std::optional<int> wait(std::chrono::milliseconds patience);
  void send(std::string_view text) const;
  /// Blocks for one line; gives nothing once the program has closed its output.
  std::optional<std::string> receiveLine();

private:
  struct Native;

  /// Gives how many bytes it read; 0 at the end.
  std::size_t read(char* bytes, std::size_t most) const;

  std::unique_ptr<Native> native_;
  std::string received_;
  std::optional<int> exitCode_;
};

} // namespace pvmcp::platform
