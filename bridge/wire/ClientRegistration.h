#pragma once

#include "common/Text.h"

#include <filesystem>

namespace pvmcp {

struct McpClient {
  std::string id;
  std::string name;
  std::filesystem::path file;
  std::string section;          ///< That holds its servers.
  bool namesTransport = false;  ///< Whether an entry says `"type": "stdio"`.
  std::filesystem::path skills; ///< The folder from which it reads the user's skills, if it does.
};

/// How a client starts the server.
struct Registration {
  std::string command;
  Strings arguments;
  std::map<std::string, std::string> environment;
};

/// Each with its file where the variables that it reads put it.
std::vector<McpClient> mcpClients();
/// Throws std::invalid_argument if there is none.
McpClient mcpClient(const std::string& id);
bool isInstalled(const McpClient& client);
bool isRegistered(const McpClient& client);

/// For a client on this machine, and a ParaView that someone else starts.
Registration localRegistration(const std::filesystem::path& server);

/// The client's configuration with our server added or brought up to date, and all else kept, comments too.
/// Throws std::invalid_argument if `existing` cannot be rewritten without loss.
std::string withRegistration(const McpClient& client, const Registration& registration,
                             const std::string& existing = "");
/// The same for its file. Throws std::runtime_error, which names it.
void registerWith(const McpClient& client, const Registration& registration);

} // namespace pvmcp
