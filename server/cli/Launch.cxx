// The subcommands that keep running. The ParaView that `exec` and `call` start outlives them: a `launch` keeps it.

#include "common/Files.h"
#include "server/cli/Subcommands.h"
#include "server/mcp/Library.h"
#include "server/mcp/Tools.h"

#include <cstdio>
#include <cstring>
#include <iostream>
#include <thread>

namespace pvmcp {
namespace {

/// Machines may share a home folder.
fs::path backgroundFile(const char* extension) {
  platform::makePrivateFolder(homeFolder() / "background");
  return homeFolder() / "background" / (platform::hostName() + extension);
}

bool isKept() {
  return platform::ProcessLock::isHeld(backgroundFile(".live"));
}

bool waitFor(const std::function<bool()>& condition, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(20)))
    if (std::chrono::steady_clock::now() > deadline || platform::terminationRequested())
      return false;
  return true;
}

} // namespace

int serveCommand(ParaViewLink::Options options, bool basicTools) {
  platform::catchTermination(); // It interrupts the read below, and a ParaView that we started ends with us.
  options.canResume = !basicTools;
  ParaViewLinks links(options);
  McpServer server({makeTools(links, basicTools), makeInstructions(basicTools), makeLibrary(!basicTools)},
                   [](const std::string& message) { std::cout << message << std::endl; });
  std::string line;
  for (int c = std::getchar(); c != EOF; c = std::getchar()) {
    if (c == '\n')
      server.receive(std::exchange(line, {}));
    else if (line.size() <= McpServer::kLongestLine)
      line += static_cast<char>(c);
  }
  server.receive(line);
  return 0;
}

int launchCommand(const LaunchOptions& options) {
  platform::catchTermination();
  LaunchedParaView paraview(options);
  const Instance instance = paraview.waitUntilListening(std::chrono::minutes(3));
  std::cout << "ParaView " << textOf(paraview.hello(), "paraview_version") << " (pid " << instance.pid
            << ") is listening on " << instance.host << ":" << instance.port << std::endl;
  return paraview.waitUntilEnded();
}

void startInBackground(Start start) {
  const fs::path log = backgroundFile(".log");
  const auto hasStartedOrEnded = [] { return !runningInstances().empty() || !isKept(); };
  waitFor(hasStartedOrEnded, std::chrono::minutes(3)); // The keeper of one that has just crashed is still ending.
  if (!isKept()) {
    writeFile(log, "");
    fs::remove(backgroundFile(".stop"));
    Strings command{platform::ownBinary().string(), "launch", "--until-stopped"};
    if (start == Start::Headless)
      command.emplace_back("--headless");
    platform::startDetached(command, log);
    waitFor([&] { return isKept() || fs::file_size(log) > 0; }, std::chrono::seconds(10));
  }
  waitFor(hasStartedOrEnded, std::chrono::minutes(3));
  if (runningInstances().empty())
    throw std::runtime_error("ParaView did not start. " + headAndTail(readFile(log), 2000));
  std::cerr << (start == Start::Headless ? "Started ParaView. It ends by itself once it is left idle.\n"
                                         : "Started ParaView. It goes on until `paraview-mcp stop`.\n");
}

int keepUntilStopped(LaunchOptions options) {
  if (environment("PARAVIEW_MCP_IDLE_SECONDS").empty())
    options.environment["PARAVIEW_MCP_IDLE_SECONDS"] = "14400";
  platform::catchTermination();
  const platform::ProcessLock lock(backgroundFile(".live"));
  LaunchedParaView paraview(options);
  paraview.waitUntilListening(std::chrono::minutes(3));
  return paraview.waitUntilEnded([request = backgroundFile(".stop")] { return fs::exists(request); });
}

int stopCommand() {
  if (!isKept()) {
    std::cout << "No ParaView that `exec` or `call` started is running. Any other is left alone.\n";
    return 0;
  }
  writeFile(backgroundFile(".stop"), "");
  if (!waitFor([] { return !isKept(); }, std::chrono::seconds(30)))
    throw std::runtime_error("ParaView was asked to end, and has not yet");
  std::cout << "ParaView has ended. Its steps are in the history.\n";
  return 0;
}

} // namespace pvmcp
