#include "bridge/wire/Registration.h"

#include "common/Json.h"

namespace pvmcp {
namespace {

std::string withTomlTable(const std::string& header, const std::string& command, const std::string& existing) {
  const std::string setting = "command = " + dump(command);
  Strings lines = split(existing, '\n');
  auto line = std::find_if(lines.begin(), lines.end(), [&](const std::string& text) {
    return startsWith(replaced(trimmed(text), "\"", ""), header);
  });
  if (line == lines.end())
    return existing + (existing.empty() ? "" : "\n") + header + "\n" + setting + "\n";
  const auto first = ++line;
  while (line != lines.end() && !startsWith(trimmed(*line), "[") && !startsWith(replaced(*line, " ", ""), "command="))
    ++line;
  if (line != lines.end() && !startsWith(trimmed(*line), "["))
    *line = setting;
  else
    lines.insert(first, setting);
  return join(lines, "\n") + "\n";
}

} // namespace

const std::vector<McpClient>& mcpClients() {
  static const std::vector<McpClient> clients{
      {"claude-code", "Claude Code", ".claude.json", "mcpServers"},
      {"claude-desktop", "Claude Desktop", ".config/Claude/claude_desktop_config.json", "mcpServers"},
      {"codex", "Codex", ".codex/config.toml", "mcp_servers"},
      {"cursor", "Cursor", ".cursor/mcp.json", "mcpServers"},
      {"vscode", "VS Code", ".config/Code/User/mcp.json", "servers"}};
  return clients;
}

const McpClient& mcpClient(const std::string& id) {
  Strings ids;
  for (const McpClient& client : mcpClients()) {
    if (client.id == id)
      return client;
    ids.push_back(client.id);
  }
  throw std::invalid_argument("unknown client '" + id + "'; choose from " + join(ids, ", "));
}

std::string withRegistration(const McpClient& client, const std::filesystem::path& server,
                             const std::string& existing) {
  if (endsWith(client.file, ".toml"))
    return withTomlTable("[" + client.section + ".paraview]", server, existing);
  try {
    auto configuration = nlohmann::ordered_json::parse(trimmed(existing).empty() ? "{}" : existing);
    auto& entry = configuration[client.section]["paraview"];
    entry["type"] = "stdio";
    entry["command"] = server.string();
    return configuration.dump(2) + "\n";
  } catch (const nlohmann::json::exception&) {
    throw std::invalid_argument(
        "it is not plain JSON of the expected shape (comments would be lost), so add the entry by hand");
  }
}

} // namespace pvmcp
