#include "server/cli/Subcommands.h"
#include "server/mcp/Library.h"
#include "server/mcp/Tools.h"

#include <cstdio>
#include <cstring>
#include <iostream>

namespace pvmcp {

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

} // namespace pvmcp
