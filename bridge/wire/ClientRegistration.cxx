#include "bridge/wire/ClientRegistration.h"

#include "common/Json.h"
#include "common/platform/Platform.h"

#include <toml++/toml.h>

#include <sstream>

namespace pvmcp {
namespace {

/// Changes one line of the text, since writing the parsed file back would lose its comments.
std::string withTomlCommand(const std::string& section, const std::string& server, const std::string& existing) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(server), toml::format_flags::allow_unicode_strings);
  const std::string setting = "command = " + quoted.str();
  toml::table wanted = toml::parse(existing);
  Strings lines = split(existing, '\n');
  if (const toml::node* command = wanted[section]["paraview"]["command"].node())
    lines.at(command->source().begin.line - 1) = setting;
  else if (const toml::node* table = wanted[section]["paraview"].node())
    lines.insert(lines.begin() + table->source().begin.line, setting);
  else
    lines.push_back(fmt::format("{}[{}.paraview]\n{}", lines.empty() ? "" : "\n", section, setting));
  std::string edited = join(lines, "\n") + "\n";

  toml::table* entry = &wanted;
  for (const std::string& key : Strings{section, "paraview"})
    entry = entry ? entry->emplace<toml::table>(key).first->second.as_table() : nullptr;
  if (entry)
    entry->insert_or_assign("command", server);
  if (toml::parse(edited) != wanted)
    throw std::invalid_argument("its entry for paraview is not a table of its own, so change it by hand");
  return edited;
}

} // namespace

const std::vector<McpClient>& mcpClients() {
  static const std::vector<McpClient> clients{
      {"claude-code", "Claude Code", platform::userFolder() / ".claude.json", "mcpServers"},
      {"claude-desktop", "Claude Desktop", platform::defaultConfigFolder() / "Claude/claude_desktop_config.json",
       "mcpServers"},
      {"codex", "Codex", platform::userFolder() / ".codex/config.toml", "mcp_servers"},
      {"cursor", "Cursor", platform::userFolder() / ".cursor/mcp.json", "mcpServers"},
      {"vscode", "VS Code", platform::defaultConfigFolder() / "Code/User/mcp.json", "servers"}};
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
  try {
    if (client.file.extension() == ".toml")
      return withTomlCommand(client.section, server, existing);
    auto configuration = nlohmann::ordered_json::parse(trimmed(existing).empty() ? "{}" : existing);
    auto& entry = configuration[client.section]["paraview"];
    entry["type"] = "stdio";
    entry["command"] = server.string();
    return configuration.dump(2) + "\n";
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(
        fmt::format("it is not TOML of the expected shape ({}, line {}), so add the entry by hand", error.description(),
                    error.source().begin.line));
  } catch (const nlohmann::json::exception&) {
    throw std::invalid_argument(
        "it is not plain JSON of the expected shape (comments would be lost), so add the entry by hand");
  }
}

} // namespace pvmcp
