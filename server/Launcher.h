#pragma once

#include "bridge/wire/Instances.h"
#include "common/Json.h"
#include "common/ParaViewPrograms.h"
#include "common/Text.h"
#include "common/platform/Display.h"

#include <memory>

namespace pvmcp {

/// Throws std::runtime_error, saying what to do, if the file is not there.
std::filesystem::path pluginFile();

struct LaunchOptions {
  std::optional<int> port;
  bool headless = false;
  bool forceVirtualDisplay = false;
  Strings program; ///< Instead of paraview or pvpython: "mpiexec -n 2 pvbatch".
  Strings arguments;
  std::map<std::string, std::string> environment;
  std::filesystem::path log; ///< Empty: our stderr.
};

/// A ParaView with the plugin, on a virtual display where there is no other. Both end with this object.
class LaunchedParaView {
public:
  explicit LaunchedParaView(const LaunchOptions& options);

  /// Throws std::runtime_error with the cause if it ends, cannot listen, or stays silent.
  Instance waitUntilListening(std::chrono::milliseconds patience);
  const JsonValue& hello() const { return hello_; }
  bool hasEnded() { return paraview_->wait({}).has_value(); }
  /// Its exit code; 0 if we are asked to terminate first, or if `mustEnd` says so.
  int waitUntilEnded(const std::function<bool()>& mustEnd = [] { return false; });

private:
  ScratchFolder scratch_;
  JsonValue hello_;
  std::optional<platform::VirtualDisplay> display_;
  std::unique_ptr<platform::Process> paraview_;
};

} // namespace pvmcp
