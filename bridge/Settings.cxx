#include "bridge/Settings.h"

#include "bridge/wire/Params.h"
#include "common/Files.h"
#include "common/Platform.h"

namespace pvmcp {
namespace {

constexpr const char* kVariable = "PARAVIEW_MCP_SNAPSHOTS";

Strings strategies() {
  return {"native", "smstate", "off"};
}

Json toJson(const Settings& s) {
  return {{"host", s.host},
          {"port", s.port},
          {"token", s.token},
          {"autostart", s.autostart},
          {"snapshots", s.snapshots},
          {"agents", s.agents},
          {"agents_may_restore", s.agentsMayRestore},
          {"retention_days", s.retentionDays},
          {"retention_megabytes", s.retentionMegabytes},
          {"file_versions", s.fileVersions},
          {"file_megabytes", s.fileMegabytes},
          {"panel", s.panel}};
}

Settings fromJson(const Json& json) {
  constexpr std::int64_t kMost = 10'000'000;
  const Params stored(json);
  Settings s;
  s.host = stored.text("host", s.host);
  s.port = static_cast<int>(stored.integer("port", 0, 65535, s.port));
  s.token = stored.text("token", s.token);
  s.autostart = stored.flag("autostart", s.autostart);
  s.snapshots = stored.choice("snapshots", strategies());
  s.agents = stored.choice("agents", {"allow", "approve", "read_only", "paused"});
  s.agentsMayRestore = stored.flag("agents_may_restore", s.agentsMayRestore);
  s.retentionDays = stored.integer("retention_days", 0, kMost, s.retentionDays);
  s.retentionMegabytes = stored.integer("retention_megabytes", 0, kMost, s.retentionMegabytes);
  s.fileVersions = stored.integer("file_versions", 0, kMost, s.fileVersions);
  s.fileMegabytes = stored.integer("file_megabytes", 0, 900, s.fileMegabytes);
  s.panel = stored.object("panel");
  return s;
}

Json readChecked(const fs::path& file) {
  try {
    Json json = fs::exists(file) ? parseUntrusted(readFile(file)) : Json::object();
    if (!json.is_object())
      throw std::invalid_argument("it must hold a JSON object");
    fromJson(json);
    return json;
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

} // namespace

std::string Settings::strategy() const {
  const std::string chosen = environment(kVariable);
  return chosen.empty() ? snapshots : Params(Json{{kVariable, chosen}}).choice(kVariable, strategies());
}

bool Settings::isStrategy(const std::string& name) const {
  const std::string chosen = environment(kVariable);
  return (chosen.empty() ? snapshots : chosen) == name;
}

Settings loadSettings(const fs::path& folder) {
  return fromJson(readChecked(folder / "settings.json"));
}

void saveSettings(const fs::path& folder, const Settings& loaded, const Settings& settings) {
  Json json = readChecked(folder / "settings.json");
  const Json before = toJson(loaded);
  const Json after = toJson(settings);
  for (const auto& [name, value] : after.items())
    if (before[name] != value)
      json[name] = value;
  platform::makePrivateFolder(folder);
  platform::writePrivateFile(folder / "settings.json", dump(json, 2) + "\n");
}

} // namespace pvmcp
