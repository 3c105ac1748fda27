#pragma once

#include "bridge/wire/Instances.h"
#include "common/Json.h"
#include "common/Text.h"

#include <memory>

namespace pvmcp {

/// Both throw std::runtime_error, saying what to do, if the file is not there.
std::filesystem::path pluginFile();
std::filesystem::path paraViewProgram(const std::string& name);
bool hasDisplay();

/// A private folder that goes with this object.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

struct LaunchOptions {
  std::optional<int> port;
  bool headless = false;
  bool forceVirtualDisplay = false;
  Strings program; ///< Instead of paraview or pvpython: "mpiexec -n 2 pvbatch".
  Strings arguments;
  std::map<std::string, std::string> environment;
  std::filesystem::path log; ///< Empty: our stderr.
};

/// A ParaView with the plugin, under Xvfb where there is no display. Both end with this object.
class LaunchedParaView {
public:
  explicit LaunchedParaView(const LaunchOptions& options);

  /// Throws std::runtime_error with the cause if it ends, cannot listen, or stays silent.
  Instance waitUntilListening(std::chrono::milliseconds patience);
  const Json& hello() const { return hello_; }
  /// Its exit code; 0 if we are asked to terminate first.
  int waitUntilEnded();

private:
  void startVirtualDisplay(std::map<std::string, std::string>& environment);

  ScratchFolder scratch_;
  Json hello_;
  std::unique_ptr<platform::Process> display_;
  std::unique_ptr<platform::Process> paraview_;
};

} // namespace pvmcp
