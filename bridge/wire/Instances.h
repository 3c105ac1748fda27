#pragma once

#include "common/platform/Platform.h"

namespace pvmcp {

/// A ParaView that listens, as it tells this user's other programs.
struct Instance {
  std::string host;
  int port = 0;
  std::string token;
  int pid = 0;
  std::int64_t startedMs = 0;
  std::string paraview;
  bool headless = false;
  std::string machine; ///< Home folders are often shared between machines.
};

/// Those that run on this machine now, newest first.
std::vector<Instance> runningInstances();

/// The one that PARAVIEW_HOST and PARAVIEW_PORT name, if either is set.
std::optional<Instance> configuredInstance();

/// Announces an instance for as long as it lives. Throws std::system_error if the file cannot be written.
class InstanceFile {
public:
  explicit InstanceFile(const Instance& instance);
  ~InstanceFile();
  InstanceFile(const InstanceFile&) = delete;
  InstanceFile& operator=(const InstanceFile&) = delete;

private:
  std::filesystem::path path_;
  platform::ProcessLock processLock_;
};

} // namespace pvmcp
