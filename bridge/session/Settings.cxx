#include "bridge/session/Settings.h"

#include "common/Files.h"
#include "common/platform/Platform.h"

namespace pvmcp {
namespace {

constexpr const char* kVariable = "PARAVIEW_MCP_SNAPSHOTS";

JsonValue toJson(Settings settings) {
  Parameters parameters;
  settings.declare(parameters);
  JsonValue json;
  for (const Parameter& parameter : parameters.all())
    json[parameter.name()] = parameter.initialValue();
  return json;
}

JsonValue readChecked(const fs::path& file) {
  try {
    JsonValue json = fs::exists(file) ? parseUntrusted(readFile(file)) : JsonValue::object();
    if (!json.is_object())
      throw std::invalid_argument("it must hold a JSON object");
    readParameters<Settings>(json);
    return json;
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

} // namespace

void Settings::declare(Parameters& parameters) {
  constexpr std::int64_t kMost = 10'000'000;
  parameters.add("host", host);
  parameters.add("port", port).within(0, 65535);
  parameters.add("token", token);
  parameters.add("autostart", autostart);
  parameters.add("snapshots", snapshots);
  parameters.add("agents", agents);
  parameters.add("agents_may_restore", agentsMayRestore);
  parameters.add("judge_pictures", judgesPictures);
  parameters.add("retention_days", retentionDays).within(0, kMost);
  parameters.add("retention_megabytes", retentionMegabytes).within(0, kMost);
  parameters.add("file_versions", fileVersions).within(0, kMost);
  parameters.add("file_megabytes", fileMegabytes).within(0, kMost);
  parameters.add("panel", panel);
}

SnapshotStrategy Settings::strategy() const {
  SnapshotStrategy inForce = snapshots;
  if (const std::string chosen = environment(kVariable); !chosen.empty()) {
    Parameters variables;
    variables.add(kVariable, inForce);
    variables.read({{kVariable, chosen}});
  }
  return inForce;
}

bool Settings::isStrategy(SnapshotStrategy wanted) const {
  const std::string chosen = environment(kVariable);
  return chosen.empty() ? snapshots == wanted : chosen == wordFor(wanted);
}

Settings loadSettings(const fs::path& folder) {
  return readParameters<Settings>(readChecked(folder / "settings.json"));
}

void saveSettings(const fs::path& folder, const Settings& loaded, const Settings& settings) {
  JsonValue json = readChecked(folder / "settings.json");
  const JsonValue before = toJson(loaded);
  const JsonValue after = toJson(settings);
  for (const auto& [name, value] : after.items())
    if (before[name] != value)
      json[name] = value;
  platform::makePrivateFolder(folder);
  writePrivateFile(folder / "settings.json", dump(json, 2) + "\n");
  fs::permissions(folder / "settings.json", fs::perms::owner_read | fs::perms::owner_write); // It may hold the token.
}

} // namespace pvmcp
