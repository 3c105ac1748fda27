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
  std::string history; ///< The folder that it records in.
  bool hasChosenHome = false;
};

/// Those that run on this machine now, newest first. With PARAVIEW_MCP_HOME, only those that have the same.
std::vector<Instance> runningInstances();
/// Those that were started without PARAVIEW_MCP_HOME, as from a desktop's menu.
std::vector<Instance> instancesWithDefaultHome();

/// The one that PARAVIEW_HOST and PARAVIEW_PORT name, if either is set.
std::optional<Instance> configuredInstance();

/// Announces an instance for as long as it lives. Throws std::system_error if the file cannot be written.
class InstanceFile {
public:
  explicit InstanceFile(Instance instance);
  ~InstanceFile();
  InstanceFile(const InstanceFile&) = delete;
  InstanceFile& operator=(const InstanceFile&) = delete;

private:
  struct Announcement;

  std::vector<std::unique_ptr<Announcement>> announcements_;
};

} // namespace pvmcp
