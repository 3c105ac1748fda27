#include "common/ParaViewPrograms.h"

#include "common/Files.h"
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

} // namespace pvmcp
