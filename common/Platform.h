#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Every call that depends on the operating system. Failures throw std::system_error.
namespace pvmcp::platform {

namespace fs = std::filesystem;

fs::path userFolder();
/// The executable or library that this code is linked into.
fs::path ownBinary();
std::optional<fs::path> findProgram(const std::string& name);
int processId();
std::string hostName();
std::tm toLocalTime(std::time_t time);
std::string randomHex(std::size_t bytes);
/// Nothing if the bytes are not text in that encoding.
std::optional<std::string> toUtf8(std::string bytes, const std::string& encoding);

/// Creates the folder where it is missing, for its owner alone.
void makePrivateFolder(const fs::path& path);
/// Creates the file where it is missing, for its owner alone.
void makePrivateFile(const fs::path& path);
/// Replaces the file in one move, with one that only its owner can read.
void writePrivateFile(const fs::path& path, std::string_view content);

struct Endpoint {
  std::vector<unsigned char> address; ///< 4 or 16 bytes, in network order.
  std::uint16_t port = 0;
};
/// Whether this user holds the `peer` end of a loopback connection; false where that cannot be checked.
bool isOwnConnection(const Endpoint& local, const Endpoint& peer);
/// Keeps a socket out of the programs that steps start, which would otherwise hold it open.
void keepFromChildren(int descriptor);

/// A sign of life that the system takes back when its process ends, however it ends.
class LifeSign {
public:
  explicit LifeSign(fs::path path);
  ~LifeSign();
  LifeSign(const LifeSign&) = delete;
  LifeSign& operator=(const LifeSign&) = delete;

  static bool isAlive(const fs::path& path);

private:
  fs::path path_;
  int descriptor_;
};

/// The signal that `threadWaker` sends. It is ignored where no handler is set.
int wakeSignal();
/// A function that any thread can call to interrupt the sleeps of the thread that made it.
/// With `breakIn` it also interrupts waits for pipes, locks and children, which careless C code takes for failure.
std::function<void(bool breakIn)> threadWaker();

/// From now on SIGTERM, SIGINT and SIGHUP only make `terminationRequested` true.
void catchTermination();
bool terminationRequested();

/// A program in a process group of its own, which ends with this object.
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
  int id_ = 0;
  int channel_ = -1;
  std::string received_;
  std::optional<int> exitCode_;
};

} // namespace pvmcp::platform
