#pragma once

#include "common/ParaViewVersion.h"
#include "history/export/Export.h"
#include "server/mcp/ParaViewLink.h"

/// The subcommands of `paraview-mcp`. Each gives the exit code, or throws with a message for the user.
namespace pvmcp {

int serveCommand(const ParaViewLink::Options& options, bool basicTools);
int launchCommand(const LaunchOptions& options);
int demoCommand(const std::filesystem::path& output);
int doctorCommand();
int installCommand(bool install);
int configCommand(const std::string& client, bool write);
int exportCommand(const ExportRequest& request, const std::string& output);
int importCommand(const std::filesystem::path& file);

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

/// "5.13.2", from the user's ParaView itself.
/// The installed one's. Throws std::runtime_error, saying what to do, if the plugin does not fit it.
ParaViewVersion requireFittingParaView();
/// Whether that ParaView is set to load this plugin.
bool isPluginInstalled();

} // namespace pvmcp
