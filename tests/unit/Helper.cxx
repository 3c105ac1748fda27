// The other process in the tests of the platform layer.

#include "common/Files.h"
#include "common/platform/Platform.h"

#include <iostream>
#include <thread>

using namespace pvmcp;

namespace {

int run(const std::vector<std::string>& arguments) {
  if (arguments.at(0) == "echo") {
    std::string line;
    std::getline(std::cin, line);
    std::cout << arguments.at(1) << '|' << environment("PVMCP_ECHOED") << '|' << line << std::endl;
    return 7;
  }
  std::optional<platform::ProcessLock> lock;
  std::optional<platform::Process> child;
  platform::Process::Options options;
  options.piped = true;
  if (arguments.at(0) == "lock")
    lock.emplace(arguments.at(1));
  else if (!child.emplace(std::vector<std::string>{platform::ownBinary().string(), "lock", arguments.at(1)}, options)
                .receiveLine() ||
           !platform::ProcessLock::isHeld(arguments.at(1)))
    return 1;
  std::cout << "ready" << std::endl;
  if (arguments.at(0) == "abandon") // As when it is killed: no destructor runs.
    std::_Exit(0);
  std::this_thread::sleep_for(std::chrono::minutes(1));
  return 0;
}

} // namespace

int main(int count, char** arguments) {
  try {
    return run(platform::beginProgram(count, arguments));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
