#pragma once

#include "history/export/Export.h"
#include "server/Link.h"

/// The subcommands of `paraview-mcp`. Each gives the exit code, or throws with a message for the user.
namespace pvmcp {

int serveCommand(const Link::Options& options, bool basicTools);
int launchCommand(const LaunchOptions& options);
int demoCommand(const std::filesystem::path& output);
int doctorCommand();
int installCommand(bool install);
int configCommand(const std::string& client, bool write);
int exportCommand(const ExportRequest& request, const std::string& output);

struct HistoryListing {
  StepFilter filter;
  Id recording = 0;
  bool all = false;
  bool recordings = false;
  bool json = false;
  std::size_t limit = 50;
};
int historyCommand(const HistoryListing& listing);

/// "5.13.2", from the user's ParaView itself.
std::string installedParaViewVersion();
/// Whether that ParaView is set to load this plugin.
bool isPluginInstalled();

} // namespace pvmcp
