#pragma once

#include "common/Json.h"

#include <filesystem>

namespace pvmcp {

/// settings.json, which docs/configuration.md describes.
struct Settings {
  std::string host = "127.0.0.1";
  int port = 9877;
  std::string token; ///< Empty: a random one for each start.
  bool autostart = true;
  std::string snapshots = "native"; ///< native, smstate or off.
  std::string agents = "allow";     ///< allow, approve, read_only or paused.
  bool agentsMayRestore = true;
  std::int64_t retentionDays = 90;
  std::int64_t retentionMegabytes = 2048;
  std::int64_t fileVersions = 10;
  std::int64_t fileMegabytes = 64;
  Json panel = Json::object();

  /// The strategy in force: PARAVIEW_MCP_SNAPSHOTS, else the setting.
  /// Throws std::invalid_argument if the variable names none.
  std::string strategy() const;
  /// False, and no exception, if the variable names none.
  bool isStrategy(const std::string& name) const;
};

/// The defaults, if there is no file. Throws std::runtime_error, naming the file and the fault.
Settings loadSettings(const std::filesystem::path& folder);

/// Writes what differs from `loaded`, and so keeps unknown entries and other ParaViews' changes.
/// Throws like `loadSettings`, and then leaves the file alone.
void saveSettings(const std::filesystem::path& folder, const Settings& loaded, const Settings& settings);

} // namespace pvmcp
