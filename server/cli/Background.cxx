// The ParaView that `exec` and `call` start, which outlives them. A `launch` of its own keeps it.

#include "common/Files.h"
#include "server/cli/Subcommands.h"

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
  std::cerr << "Started ParaView. It goes on until `paraview-mcp stop`.\n";
}

int keepUntilStopped(const LaunchOptions& options) {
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
