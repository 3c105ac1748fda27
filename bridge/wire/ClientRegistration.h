#pragma once

#include "common/Text.h"

#include <filesystem>

/// How MCP clients are told about the server. An unknown client throws std::invalid_argument.
namespace pvmcp {

struct McpClient {
  std::string id;
  std::string name;
  std::filesystem::path file;
  std::string section; ///< That holds its servers.
};

const std::vector<McpClient>& mcpClients();
const McpClient& mcpClient(const std::string& id);

/// The client's configuration with our server added or brought up to date, and all else kept.
/// Throws std::invalid_argument if `existing` cannot be rewritten without loss.
std::string withRegistration(const McpClient& client, const std::filesystem::path& server,
                             const std::string& existing = "");

} // namespace pvmcp
