#pragma once

#include "cases/StudyRun.h"
#include "common/ParaViewVersion.h"
#include "history/export/Export.h"
#include "server/mcp/ParaViewLink.h"

/// The subcommands of `paraview-mcp`. Each gives the exit code, or throws with a message for the user.
namespace pvmcp {

int serveCommand(ParaViewLink::Options options, bool basicTools);
int launchCommand(const LaunchOptions& options);
int demoCommand(const std::filesystem::path& output);
int doctorCommand();
int installCommand(bool install);
/// Without a choice, the server starts a window where there is a display.
int setupCommand(std::optional<Start> start);
int exportCommand(ExportRequest request, const std::string& output, bool refreshes);
int importCommand(const std::filesystem::path& file);

struct CallRequest {
  std::string tool;
  JsonValue arguments = JsonValue::object();
  std::string client; ///< Empty: as in the call before.
  Start start = Start::Nothing;
  bool printsJson = false;
};
int callCommand(const CallRequest& request);
/// As `tools/list` has it. Throws std::invalid_argument if there is no such tool.
JsonValue definitionOf(const std::string& tool);
std::string helpForTool(const std::string& tool);
std::string helpForArgument(const JsonValue& schema);
std::string listOfTools();

/// Starts a ParaView that outlives this process, and waits until it listens.
void startInBackground(Start start);
int keepUntilStopped(LaunchOptions options);
int stopCommand();

struct CasesRequest {
  std::string study;
  Strings cases;
  StudyOptions options;
  std::string arrayTask; ///< On a node of a cluster: the file that lists the jobs.
};
int casesCommand(const CasesRequest& request);

struct ConfigRequest {
  std::string client;
  std::string sshHost;
  Start start = Start::Nothing;
  bool isThroughWsl = false;
  bool writes = false;
};
int configCommand(const ConfigRequest& request);

struct HistoryListing {
  std::string file;
  StepFilter filter;
  RecordingId recording = RecordingId::None;
  bool all = false;
  bool recordings = false;
  bool json = false;
  std::size_t limit = 50;
};
int historyCommand(const HistoryListing& listing);

/// Without control characters, which a terminal would obey.
std::string printable(std::string text);
/// The version of the user's ParaView. Throws std::runtime_error, saying what to do, if the plugin does not fit it.
ParaViewVersion requireFittingParaView();
/// Whether that ParaView is set to load this plugin.
bool isPluginInstalled();

} // namespace pvmcp
