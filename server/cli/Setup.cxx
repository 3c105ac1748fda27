#include "ServerResources.h"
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
  append(command, local.arguments);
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
  if (client.id == "gemini")
    std::cout << "Gemini CLI starts servers only in a folder that you have told it to trust.\n";
}

void installSkillFor(const McpClient& client) {
  const fs::path file = client.skills / "paraview/SKILL.md";
  std::string skill(resources::serverFiles().at("SKILL.md"));
  if (const auto onPath = platform::findProgram("paraview-mcp");
      !onPath || !fs::equivalent(*onPath, platform::ownBinary()))
    skill += "\nOn this machine, `paraview-mcp` is `" + platform::ownBinary().string() + "`.\n";
  const std::string existing = readFileIfThere(file);
  if (!existing.empty() && !contains(existing, "paraview-mcp exec")) {
    std::cout << "Left " << file.string() << " alone, since it is another skill.\n";
    return;
  }
  fs::create_directories(file.parent_path());
  if (!existing.empty() && existing != skill) // The user may have added to it.
    replaceFile(file.string() + ".previous", existing);
  replaceFile(file, skill);
  std::cout << "Installed the skill for " << client.name << " as " << file.string() << ".\n";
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
      if (!client.skills.empty())
        installSkillFor(client);
    } catch (const std::runtime_error& error) {
      std::cout << "FAIL  " << client.name << ": " << error.what() << '\n';
      hasFailed = true;
    }
  }
  hasFailed = doctorCommand() != 0 || hasFailed;
  std::cout
      << "\nNext: "
      << (hasFailed ? "mend what the lines with FAIL say, and run this again.\n"
          : hasFound
              ? "restart your MCP client, and ask it: \"Open FILE in ParaView, and show me what is in it.\"\n"
                "With no data at hand, `paraview-mcp demo` makes some, and works on it.\n"
              : "no MCP client was found. Start yours once and run this again, or see `paraview-mcp config --help`.\n"
                "`paraview-mcp demo` needs no client.\n");
  return hasFailed ? 1 : 0;
}

} // namespace pvmcp
