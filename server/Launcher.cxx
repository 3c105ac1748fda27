#include "server/Launcher.h"

namespace pvmcp {
namespace {

using namespace std::chrono_literals;

fs::path libraryFolder() {
  return installationFolder() / PVMCP_LIBRARY_FOLDER;
}

} // namespace

fs::path pluginFile() {
  fs::path file = libraryFolder() / "ParaViewMCP" / platform::moduleFileName("ParaViewMCP");
  if (!fs::exists(file))
    throw std::runtime_error("the plugin is not at " + file.string() + "; build or install ParaView MCP again");
  return file;
}

LaunchedParaView::LaunchedParaView(const LaunchOptions& options) {
  platform::Process::Options process{options.environment, options.log, options.log};
  process.environment["PARAVIEW_MCP_LISTEN"] = options.port ? std::to_string(*options.port) : "auto";
  process.environment["PARAVIEW_MCP_REPORT"] = (scratch_ / "report.json").string();
  if (!platform::hasDisplay() || options.forceVirtualDisplay) {
    if (const std::string obstacle = platform::VirtualDisplay::obstacle(); obstacle.empty()) {
      const auto& variables = display_.emplace().environment();
      process.environment.insert(variables.begin(), variables.end());
    } else if (!platform::hasDisplay() && !options.headless) { // pvpython may still render, through EGL or OSMesa.
      throw std::runtime_error(obstacle);
    }
  }

  Strings command = options.program;
  const auto addFlag = [&](const char* flag) {
    if (!holds(options.arguments, flag))
      command.emplace_back(flag);
  };
  if (command.empty()) {
    command = {paraViewProgram(options.headless ? "pvpython" : "paraview").string()};
    if (!holds(options.arguments, "--mpi"))
      addFlag("--no-mpi");
  }
  if (display_ && !options.headless)
    addFlag("--dr"); // No one could answer its start-up dialogs, and its window is not the user's to remember.
  append(command, options.arguments);
  if (options.headless) {
    command.push_back((libraryFolder() / "headless/serve.py").string());
  } else {
    const std::string others = environment("PV_PLUGIN_PATH");
    process.environment["PV_PLUGIN_PATH"] =
        pluginFile().parent_path().string() + (others.empty() ? "" : platform::pathListSeparator() + others);
  }
  paraview_ = std::make_unique<platform::Process>(command, process);
}

Instance LaunchedParaView::waitUntilListening(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const fs::path file = scratch_ / "report.json";
  while (!fs::exists(file)) {
    if (const std::optional<int> code = paraview_->wait(50ms); code && !fs::exists(file))
      throw std::runtime_error(fmt::format("ParaView ended with code {} before it listened", *code));
    if (platform::terminationRequested())
      throw std::runtime_error("interrupted while ParaView was starting");
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("ParaView started, but the plugin did not load. It fits ParaView " PVMCP_PARAVIEW_VERSION
                               " alone; PARAVIEW_LOG_PLUGIN_VERBOSITY=INFO makes ParaView say why");
  }
  const JsonValue report = JsonValue::parse(readFile(file));
  if (report.contains("error"))
    throw std::runtime_error(textOf(report, "error"));
  hello_ = report["hello"];
  return {report["host"], report["port"], report["token"], hello_["pid"]};
}

int LaunchedParaView::waitUntilEnded(const std::function<bool()>& mustEnd) {
  while (!platform::terminationRequested() && !mustEnd())
    if (const std::optional<int> code = paraview_->wait(100ms))
      return *code;
  return 0;
}

} // namespace pvmcp
