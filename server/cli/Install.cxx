#include "common/Files.h"
#include "server/cli/QtSettings.h"
#include "server/cli/Subcommands.h"

#include <pugixml.hpp>

#include <iostream>
#include <sstream>

namespace pvmcp {
namespace {

ParaViewVersion installedParaViewVersion() {
  platform::Process::Options options;
  options.piped = true;
  platform::Process probe({paraViewProgram("pvpython").string(), "--no-mpi", "--version"}, options);
  const std::string lead = "paraview version ";
  std::string version;
  while (const std::optional<std::string> line = probe.receiveLine())
    if (startsWith(*line, lead))
      version = split(trimmed(line->substr(lead.size())), '-').at(0);
  probe.wait(std::chrono::seconds(30)); // If it is ended instead, it prints a stack trace.
  if (version.empty())
    throw std::runtime_error("`pvpython --version` gave no version; is ParaView's Python support installed?");
  return ParaViewVersion(version);
}

/// The plugins that a ParaView loads at start-up, which it keeps as XML in its Qt settings.
class PluginList {
public:
  explicit PluginList(const ParaViewVersion& version)
      : file_(platform::unixLikeConfigFolder() / "ParaView" / version.settingsFileName()) {
    if (!xml_.load_string(qtSetting(readFileIfThere(file_), kSection, key()).value_or("<Plugins/>").c_str()) ||
        !xml_.child("Plugins"))
      throw std::runtime_error("the list of plugins in " + file_.string() +
                               " is not as expected; use Tools > Manage Plugins");
  }

  const fs::path& file() const { return file_; }

  bool loads(const fs::path& plugin) const {
    return entry().attribute("auto_load").as_bool() && fs::path(entry().attribute("filename").value()) == plugin;
  }

  /// With an empty path, it only takes ours off.
  void save(const fs::path& plugin) {
    if (plugin.empty() && !entry())
      return;
    while (entry())
      xml_.child("Plugins").remove_child(entry());
    if (!plugin.empty()) {
      pugi::xml_node added = xml_.child("Plugins").append_child("Plugin");
      added.append_attribute("name") = "ParaViewMCP";
      added.append_attribute("filename") = plugin.generic_u8string().c_str();
      added.append_attribute("auto_load") = 1;
    }
    std::ostringstream text;
    xml_.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    writePrivateFile(file_, withQtSetting(readFileIfThere(file_), kSection, key(), text.str()));
  }

private:
  static constexpr const char* kSection = "PluginsList";

  /// Each installation has its own.
  static std::string key() {
    const fs::path program = fs::canonical(paraViewProgram("paraview"));
    const fs::path real = program.string() + "-real"; // Kitware's downloads start through a launcher.
    return "Local:" + (fs::exists(real) ? real : program).generic_u8string();
  }

  pugi::xml_node entry() const {
    return xml_.child("Plugins").find_child_by_attribute("Plugin", "name", "ParaViewMCP");
  }

  fs::path file_;
  pugi::xml_document xml_;
};

} // namespace

ParaViewVersion requireFittingParaView() {
  ParaViewVersion version = installedParaViewVersion();
  if (!version.isCompatibleWith(ParaViewVersion(PVMCP_PARAVIEW_VERSION)))
    throw std::runtime_error(fmt::format(
        "the plugin is for ParaView {}, and yours is {}; install the package for yours, or build against its SDK",
        PVMCP_PARAVIEW_VERSION, version.text()));
  return version;
}

bool isPluginInstalled() {
  return PluginList(installedParaViewVersion()).loads(pluginFile());
}

int installCommand(bool install) {
  PluginList plugins(install ? requireFittingParaView() : installedParaViewVersion());
  plugins.save(install ? pluginFile() : fs::path());
  std::cout << (install ? "ParaView now loads the plugin when it starts"
                        : "ParaView no longer loads the plugin; your history is kept")
            << " (" << plugins.file().string()
            << ").\nA ParaView that is open now rewrites that file when it quits: close it, and run this again.\n";
  return 0;
}

} // namespace pvmcp
