#include "common/Files.h"
#include "server/cli/Subcommands.h"

#include <iostream>

namespace pvmcp {
namespace {

/// `probe` gives what it found, or throws what is wrong and how to mend it.
bool passes(const std::string& name, const std::function<std::string()>& probe) {
  try {
    const std::string finding = probe();
    std::cout << "ok    " << name << ": " << finding << std::endl;
    return true;
  } catch (const std::exception& error) {
    std::cout << "FAIL  " << name << ": " << error.what() << std::endl;
    return false;
  }
}

std::string checkDisplay() {
  if (platform::hasDisplay())
    return "found";
  if (const std::string obstacle = platform::VirtualDisplay::obstacle(); !obstacle.empty())
    throw std::runtime_error(obstacle);
  return "none, so `launch` makes a virtual one";
}

std::string checkHistory() {
  try {
    History history(History::folderIn(homeFolder()));
    Database::Transaction(history.database()).commit(); // Takes the write lock.
    if (auto report = history.database().query("PRAGMA quick_check(1)"); report.next() && report.text(0) != "ok")
      throw HistoryError(history.database().path().string() + " is damaged: " + report.text(0));
    return homeFolder().string() + ", " + counted(history.recordings().size(), "recording");
  } catch (const HistoryError& error) {
    throw std::runtime_error(error.what() + std::string("; mend that, or set PARAVIEW_MCP_HOME to another folder"));
  }
}

/// With the user's settings, but without touching their history or being found by their agents.
bool passesTrialStart() {
  const ScratchFolder home;
  LaunchOptions options;
  options.forceVirtualDisplay = true;
  options.port = 0;
  options.arguments = {"--dr"};
  options.log = home / "log";
  options.environment = {
      {"PARAVIEW_MCP_HOME", (home / "home").string()}, {"PARAVIEW_MCP_UNLISTED", "1"}, {"PARAVIEW_AUTH_TOKEN", ""}};
  std::optional<LaunchedParaView> paraview;
  Instance instance;
  const bool loads = passes("Plugin loads", [&] {
    try {
      instance = paraview.emplace(options).waitUntilListening(std::chrono::seconds(60));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(error.what() +
                               (fs::exists(options.log) ? "\n" + headAndTail(readFile(options.log), 2000) : ""));
    }
    return pluginFile().string();
  });
  const auto checkPython = [&] {
    const JsonValue result = WireClient(instance, "doctor", "")
                                 .call("execute_python", {{"code", "import sys; print(sys.version.split()[0])"}});
    if (result["ok"] != true)
      throw std::runtime_error(textOf(result, "error") + "; install ParaView's Python support (python3-paraview)");
    return trimmed(textOf(result, "stdout"));
  };
  return loads && passes("Python", checkPython);
}

std::string checkConnection() {
  const std::optional<Instance> configured = configuredInstance();
  Strings found;
  for (Instance instance : configured ? std::vector{*configured} : runningInstances()) {
    if (const std::string token = environment("PARAVIEW_AUTH_TOKEN"); !token.empty())
      instance.token = token;
    try {
      WireClient(instance, "doctor", "").call("ping");
    } catch (const WireError& error) {
      throw std::runtime_error(error.what() +
                               std::string("; put the token from ParaView's MCP panel in PARAVIEW_AUTH_TOKEN"));
    } catch (const ConnectionLost& error) {
      throw std::runtime_error(error.what() +
                               std::string("; start ParaView there, or correct PARAVIEW_HOST and PARAVIEW_PORT"));
    }
    found.push_back(fmt::format("{}:{}", instance.host, instance.port));
  }
  return found.empty() ? "no ParaView is listening now; one that starts takes a free port"
                       : join(found, ", ") + " lets us in";
}

} // namespace

int doctorCommand() {
  platform::catchTermination();
  bool isHealthy = passes("ParaView", [] { return paraViewProgram("paraview").string(); }) &&
                   passes("Version", [] { return requireFittingParaView().text(); }) && passes("Display", checkDisplay);
  if (isHealthy) {
    isHealthy = passesTrialStart();
    isHealthy &= passes("Start-up", [] {
      return isPluginInstalled() ? "ParaView loads the plugin by itself"
                                 : "only `launch` loads the plugin; `paraview-mcp install` makes every ParaView do so";
    });
  }
  isHealthy &= passes("Port and token", checkConnection);
  isHealthy &= passes("History", checkHistory);
  return isHealthy ? 0 : 1;
}

} // namespace pvmcp
