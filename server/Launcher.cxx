#include "server/Launcher.h"

#include "common/Files.h"

#include <algorithm>

namespace pvmcp {
namespace {

using namespace std::chrono_literals;

fs::path libraryFolder() {
  return platform::ownBinary().parent_path().parent_path() / PVMCP_LIBRARY_FOLDER;
}

/// An X authority entry for any display, so that other users cannot watch or drive the window.
std::string authorityEntry() {
  const auto field = [](const std::string& text) { return std::string{'\0', static_cast<char>(text.size())} + text; };
  return "\xFF\xFF" + field("") + field("") + field("MIT-MAGIC-COOKIE-1") +
         field(fromBase64(platform::randomHex(12)).substr(0, 16));
}

} // namespace

fs::path pluginFile() {
  fs::path file = libraryFolder() / "ParaViewMCP/ParaViewMCP.so";
  if (!fs::exists(file))
    throw std::runtime_error("the plugin is not at " + file.string() + "; build or install ParaView MCP again");
  return file;
}

fs::path paraViewProgram(const std::string& name) {
  const std::string chosen = environment("PARAVIEW_MCP_BIN");
  if (fs::path file = fs::path(chosen.empty() ? PVMCP_PARAVIEW_BIN : chosen) / name; fs::exists(file))
    return file;
  if (const auto found = platform::findProgram(name); found && chosen.empty())
    return *found;
  throw std::runtime_error("cannot find " + name +
                           "; install ParaView, or set PARAVIEW_MCP_BIN to the folder that holds it");
}

bool hasDisplay() {
  return !environment("DISPLAY").empty() || !environment("WAYLAND_DISPLAY").empty();
}

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / ("paraview-mcp-" + platform::randomHex(8))) {
  platform::makePrivateFolder(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code leftToTheSystem;
  fs::remove_all(path_, leftToTheSystem);
}

void LaunchedParaView::startVirtualDisplay(std::map<std::string, std::string>& environment) {
  const fs::path authority = scratch_ / "Xauthority";
  platform::writePrivateFile(authority, authorityEntry());
  display_ = std::make_unique<platform::Process>(Strings{"Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24",
                                                         "-nolisten", "tcp", "-noreset", "-auth", authority},
                                                 platform::Process::Options{{}, {}, scratch_ / "Xvfb.log", true});
  const std::optional<std::string> number = display_->receiveLine();
  if (!number)
    throw std::runtime_error("Xvfb did not start: " + readFile(scratch_ / "Xvfb.log"));
  environment.insert({{"DISPLAY", ":" + *number}, {"XAUTHORITY", authority}, {"QT_QPA_PLATFORM", "xcb"}});
}

LaunchedParaView::LaunchedParaView(const LaunchOptions& options) {
  platform::Process::Options process{options.environment, options.log, options.log};
  process.environment["PARAVIEW_MCP_LISTEN"] = options.port ? std::to_string(*options.port) : "auto";
  process.environment["PARAVIEW_MCP_REPORT"] = scratch_ / "report.json";
  // Without Xvfb, a headless ParaView may still render, through EGL or OSMesa.
  const bool hasXvfb = platform::findProgram("Xvfb").has_value();
  if (!hasDisplay() && !hasXvfb && !options.headless)
    throw std::runtime_error("there is no display, and no Xvfb to make one; install xvfb");
  if (hasXvfb && (!hasDisplay() || options.forceVirtualDisplay))
    startVirtualDisplay(process.environment);

  Strings command = options.program;
  const auto addFlag = [&](const char* flag) {
    if (std::count(options.arguments.begin(), options.arguments.end(), flag) == 0)
      command.emplace_back(flag);
  };
  if (command.empty()) {
    command = {paraViewProgram(options.headless ? "pvpython" : "paraview")};
    if (std::count(options.arguments.begin(), options.arguments.end(), "--mpi") == 0)
      addFlag("--no-mpi");
  }
  if (display_ && !options.headless)
    addFlag("--dr"); // No one could answer its start-up dialogs, and its window is not the user's to remember.
  command.insert(command.end(), options.arguments.begin(), options.arguments.end());
  if (options.headless) {
    command.push_back(libraryFolder() / "headless/serve.py");
  } else {
    const std::string others = environment("PV_PLUGIN_PATH");
    process.environment["PV_PLUGIN_PATH"] = pluginFile().parent_path().string() + (others.empty() ? "" : ":" + others);
  }
  paraview_ = std::make_unique<platform::Process>(command, process);
}

Instance LaunchedParaView::waitUntilListening(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const fs::path file = scratch_ / "report.json";
  while (!fs::exists(file)) {
    if (const std::optional<int> code = paraview_->wait(50ms); code && !fs::exists(file))
      throw std::runtime_error("ParaView ended with code " + std::to_string(*code) + " before it listened");
    if (platform::terminationRequested())
      throw std::runtime_error("interrupted while ParaView was starting");
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("ParaView started, but the plugin did not load. It fits ParaView " PVMCP_PARAVIEW_VERSION
                               " alone; PARAVIEW_LOG_PLUGIN_VERBOSITY=INFO makes ParaView say why");
  }
  const Json report = Json::parse(readFile(file));
  if (report.contains("error"))
    throw std::runtime_error(textOf(report, "error"));
  hello_ = report["hello"];
  return {report["host"], report["port"], report["token"], hello_["pid"]};
}

int LaunchedParaView::waitUntilEnded() {
  while (!platform::terminationRequested())
    if (const std::optional<int> code = paraview_->wait(100ms))
      return *code;
  return 0;
}

} // namespace pvmcp
