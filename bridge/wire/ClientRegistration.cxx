#include "bridge/wire/ClientRegistration.h"

#include "bridge/wire/ConfigurationText.h"
#include "common/Files.h"
#include "common/platform/Platform.h"

namespace pvmcp {
namespace {

bool isToml(const McpClient& client) {
  return client.file.extension() == ".toml";
}

nlohmann::ordered_json entryIn(const McpClient& client, const std::string& text) {
  return isToml(client) ? tomlEntry(text, client.section, "paraview") : jsonEntry(text, client.section, "paraview");
}

/// Where it is installed as a Windows package, it has a private copy of the folder for settings.
fs::path claudeDesktopFolder() {
  const fs::path local = folderFromVariable("LOCALAPPDATA", {});
  const fs::path package = local / "Packages/Claude_pzs8sxrjxfjjc";
  return !local.empty() && fs::exists(package) ? package / "LocalCache/Roaming/Claude"
                                               : platform::configFolder() / "Claude";
}

} // namespace

std::vector<McpClient> mcpClients() {
  const fs::path user = platform::userFolder();
  const fs::path skills = user / ".agents/skills";
  const fs::path gemini = folderFromVariable("GEMINI_CLI_HOME", user);
  return {
      {"claude-code", "Claude Code", folderFromVariable("CLAUDE_CONFIG_DIR", user) / ".claude.json", "mcpServers", true,
       folderFromVariable("CLAUDE_CONFIG_DIR", user / ".claude") / "skills"},
      {"claude-desktop", "Claude Desktop", claudeDesktopFolder() / "claude_desktop_config.json", "mcpServers", true},
      {"codex", "Codex", folderFromVariable("CODEX_HOME", user / ".codex") / "config.toml", "mcp_servers", false,
       skills},
      {"cursor", "Cursor", user / ".cursor/mcp.json", "mcpServers", true, skills},
      {"gemini", "Gemini CLI", gemini / ".gemini/settings.json", "mcpServers", false, gemini / ".agents/skills"},
      {"vscode", "VS Code", platform::configFolder() / "Code/User/mcp.json", "servers", true, skills},
      {"windsurf", "Windsurf", user / ".codeium/windsurf/mcp_config.json", "mcpServers", false, skills},
      {"zed", "Zed", platform::unixLikeConfigFolder() / "zed/settings.json", "context_servers", false, skills}};
}

McpClient mcpClient(const std::string& id) {
  Strings ids;
  for (const McpClient& client : mcpClients()) {
    if (client.id == id)
      return client;
    ids.push_back(client.id);
  }
  throw std::invalid_argument("unknown client '" + id + "'; choose from " + join(ids, ", "));
}

bool isInstalled(const McpClient& client) {
  const fs::path folder = client.file.parent_path();
  std::error_code absent;
  return fs::exists(folder == platform::userFolder() ? client.file : folder, absent);
}

bool isRegistered(const McpClient& client) {
  try {
    return entryIn(client, readFileIfThere(client.file)).contains("command");
  } catch (const std::exception&) {
    return false; // Nor could the client read it. Registering says what is wrong.
  }
}

Registration localRegistration(const fs::path& server) {
  Registration registration{server.string()};
  if (!environment("PARAVIEW_MCP_HOME").empty())
    registration.environment["PARAVIEW_MCP_HOME"] = homeFolder().string();
  return registration;
}

std::string withRegistration(const McpClient& client, const Registration& registration, const std::string& existing) {
  nlohmann::ordered_json entry = entryIn(client, existing);
  if (client.namesTransport)
    entry["type"] = "stdio";
  entry["command"] = registration.command;
  if (!registration.arguments.empty() || (client.id == "zed" && !entry.contains("args")))
    entry["args"] = registration.arguments;
  for (const auto& [name, value] : registration.environment)
    entry["env"][name] = value;
  return isToml(client) ? withTomlEntry(existing, client.section, "paraview", entry)
                        : withJsonEntry(existing, client.section, "paraview", entry);
}

void registerWith(const McpClient& client, const Registration& registration) {
  try {
    writePrivateFile(client.file, withRegistration(client, registration, readFileIfThere(client.file)));
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("{} is unchanged: {}; `paraview-mcp config {}` prints the entry to add by hand",
                    client.file.string(), error.what(), client.id));
  }
}

} // namespace pvmcp
