#include "bridge/wire/ClientRegistration.h"
#include "common/Files.h"
#include "server/cli/Subcommands.h"

#include <iostream>

namespace pvmcp {
namespace {

/// Clients pass on next to no variables, so it carries those that starting ParaView needs.
Registration registrationThatCanStart(Start start) {
  Registration registration = localRegistration(platform::ownBinary());
  if (start != Start::Nothing)
    registration.arguments = {"--start-" + wordFor(start)};
  for (const char* name : {"PARAVIEW_MCP_BIN", "XDG_CONFIG_HOME", "XDG_STATE_HOME"})
    if (const fs::path folder = folderFromVariable(name, {}); !folder.empty())
      registration.environment[name] = folder.string();
  for (const char* name :
       {"PARAVIEW_MCP_SNAPSHOTS", "PARAVIEW_MCP_SHARED_HOME", "PV_PLUGIN_PATH", "LD_LIBRARY_PATH", "PYTHONPATH",
        "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "LANG", "LC_ALL"})
    if (const std::string value = environment(name); !value.empty())
      registration.environment[name] = value;
  if (const auto onPath = platform::findProgram("paraview");
      onPath && environment("PARAVIEW_MCP_BIN").empty() && *onPath == paraViewProgram("paraview"))
    registration.environment["PARAVIEW_MCP_BIN"] = fs::absolute(*onPath).parent_path().string();
  return registration;
}

/// For a client on another system, whose own variables would not reach the server.
Registration through(const ConfigRequest& request, const Registration& local) {
  Strings command{"env"};
  for (const auto& [name, value] : local.environment)
    if (request.isThroughWsl || name != "DISPLAY") // Each SSH connection has its own.
      command.push_back(name + "=" + value);
  command.push_back(local.command);
  command.insert(command.end(), local.arguments.begin(), local.arguments.end());
  if (request.isThroughWsl) {
    command.insert(command.begin(), "--exec");
    if (const std::string distribution = environment("WSL_DISTRO_NAME"); !distribution.empty())
      command.insert(command.begin(), {"--distribution", distribution});
    return {"wsl.exe", command};
  }
  for (std::string& word : command) // A shell reads them there.
    word = "'" + replaced(word, "'", R"('\'')") + "'";
  return {"ssh", {"-T", "-o", "BatchMode=yes", "--", request.sshHost, join(command, " ")}};
}

void addTo(const McpClient& client, Start start) {
  registerWith(client, registrationThatCanStart(start));
  std::cout << "Added to " << client.file.string() << ". Restart " << client.name << ".\n";
}

} // namespace

int configCommand(const ConfigRequest& request) {
  const McpClient client = mcpClient(request.client);
  if (request.writes) {
    addTo(client, request.start);
  } else if (request.isThroughWsl || !request.sshHost.empty()) {
    std::cerr << "For " << client.name << "'s " << client.file.filename().string() << " on the other system:\n";
    std::cout << withRegistration(client, through(request, registrationThatCanStart(request.start)));
  } else {
    std::cerr << "For " << client.file.string() << " (--write adds it):\n";
    std::cout << withRegistration(client, registrationThatCanStart(request.start));
  }
  return 0;
}

int setupCommand(std::optional<Start> start) {
  installCommand(true);
  bool hasFound = false;
  bool hasFailed = false;
  for (const McpClient& client : mcpClients()) {
    if (!isInstalled(client))
      continue;
    hasFound = true;
    try {
      addTo(client, start.value_or(platform::hasDisplay() ? Start::Window : Start::Headless));
    } catch (const std::runtime_error& error) {
      std::cout << "FAIL  " << client.name << ": " << error.what() << '\n';
      hasFailed = true;
    }
  }
  if (!hasFound)
    std::cout << "No MCP client was found. Start yours once and run this again, or see `paraview-mcp config --help`.\n";
  return doctorCommand() != 0 || hasFailed ? 1 : 0;
}

} // namespace pvmcp
