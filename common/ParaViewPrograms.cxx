#include "common/ParaViewPrograms.h"

#include "common/Files.h"
#include "common/platform/Display.h"
#include "common/platform/Platform.h"

namespace pvmcp {

fs::path installationFolder() {
  const fs::path folder = platform::ownBinary().parent_path();
  return (folder.filename() == "bin" ? folder / ".." : folder / "../../..").lexically_normal();
}

fs::path paraViewProgram(const std::string& name) {
  const fs::path chosen = environment("PARAVIEW_MCP_BIN");
  // In an application for macOS, the window's program is not with the others.
  for (const fs::path& folder : chosen.empty() ? std::vector<fs::path>{PVMCP_PARAVIEW_BIN, installationFolder() / "bin"}
                                               : std::vector{chosen, chosen / "../MacOS"})
    if (fs::path file = folder / platform::programFileName(name); !folder.empty() && fs::exists(file))
      return file;
  if (const auto found = platform::findProgram(name); found && chosen.empty())
    return *found;
  throw std::runtime_error("cannot find " + name +
                           "; install ParaView, or set PARAVIEW_MCP_BIN to the folder that holds it");
}

std::string runPvpython(const fs::path& script, const Strings& arguments, const fs::path& result,
                        const std::string& failure, const std::function<void()>& whileWaiting) {
  constexpr std::chrono::minutes kLongestRun{10};
  platform::Process::Options options;
  options.output = options.errors = script.parent_path() / "log";
  std::optional<platform::VirtualDisplay> display; // Also where there is a real one, on which its windows would pop up.
  if (platform::VirtualDisplay::obstacle().empty())
    options.environment = display.emplace().environment();
  Strings command{paraViewProgram("pvpython").string(), "--dr", "--no-mpi", script.string()};
  append(command, arguments);
  platform::Process pvpython(command, options);
  const auto deadline = std::chrono::steady_clock::now() + kLongestRun;
  std::optional<int> exitCode;
  while (!(exitCode = pvpython.wait(std::chrono::milliseconds(30)))) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::invalid_argument(fmt::format("pvpython did not end in {} minutes", kLongestRun.count()));
    whileWaiting();
  }
  if (!fs::exists(result))
    throw std::invalid_argument(fmt::format("{}. It ended with the code {}, and said:\n{}", failure, *exitCode,
                                            headAndTail(readFile(options.output), 2000)));
  return readFile(result);
}

} // namespace pvmcp
