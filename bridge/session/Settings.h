#pragma once

#include "bridge/wire/Parameters.h"

#include <filesystem>

namespace pvmcp {

enum class SnapshotStrategy { Native, Smstate, Off };
constexpr auto wordsOf(SnapshotStrategy) {
  return std::array{"native", "smstate", "off"};
}

enum class AgentPolicy { Allow, Approve, ReadOnly, Paused, ApproveEffects };
constexpr auto wordsOf(AgentPolicy) {
  return std::array{"allow", "approve", "read_only", "paused", "approve_effects"};
}

/// settings.json, which docs/configuration.md describes.
struct Settings {
  std::string host = "127.0.0.1";
  int port = 9877;
  std::string token; ///< Empty: a random one for each start.
  bool autostart = true;
  SnapshotStrategy snapshots = SnapshotStrategy::Native;
  AgentPolicy agents = AgentPolicy::Allow;
  bool agentsMayRestore = true;
  bool judgesPictures = true;
  std::int64_t retentionDays = 90;
  std::int64_t retentionMegabytes = 2048;
  std::int64_t fileVersions = 10;
  std::int64_t fileMegabytes = 10'240;
  JsonValue panel = JsonValue::object();

  void declare(Parameters& parameters);
  /// The strategy in force: PARAVIEW_MCP_SNAPSHOTS, else the setting.
  /// Throws std::invalid_argument if the variable names none.
  SnapshotStrategy strategy() const;
  /// False, and no exception, if the variable names none.
  bool isStrategy(SnapshotStrategy wanted) const;
};

/// The defaults, if there is no file. Throws std::runtime_error, naming the file and the fault.
Settings loadSettings(const std::filesystem::path& folder);

/// Writes what differs from `loaded`, and so keeps unknown entries and other ParaViews' changes.
/// Throws like `loadSettings`, and then leaves the file alone.
void saveSettings(const std::filesystem::path& folder, const Settings& loaded, const Settings& settings);

} // namespace pvmcp
