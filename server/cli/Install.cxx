#include "bridge/wire/ClientRegistration.h"
#include "common/Files.h"
#include "server/cli/Subcommands.h"

#include <algorithm>
#include <iostream>

namespace pvmcp {
namespace {

// ParaView keeps the plugins that it loads at start-up as XML inside one line of its Qt settings.
constexpr std::string_view kSection = "[PluginsList]";
constexpr std::string_view kEntryStart = R"(<Plugin name=\"ParaViewMCP\")";

ParaViewVersion installedParaViewVersion() {
  platform::Process::Options options;
  options.piped = true;
  platform::Process probe({paraViewProgram("pvpython"), "--no-mpi", "--version"}, options);
  const std::string lead = "paraview version ";
  while (const std::optional<std::string> line = probe.receiveLine())
    if (startsWith(*line, lead))
      return ParaViewVersion(split(trimmed(line->substr(lead.size())), '-').at(0));
  throw std::runtime_error("`pvpython --version` gave no version; is ParaView's Python support installed?");
}

fs::path settingsFile(const ParaViewVersion& version) {
  return platform::configFolder() / "ParaView" / version.settingsFileName();
}

/// As QSettings writes "Local:<the program's path>".
std::string settingsKey() {
  fs::path program = fs::canonical(paraViewProgram("paraview"));
  if (const fs::path real = program.string() + "-real";
      fs::exists(real)) // Kitware's downloads start through a launcher.
    program = real;
  std::string key;
  for (const char c : "Local:" + program.string()) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) || contains("_-./", {&c, 1}))
      key += c == '/' ? '\\' : c;
    else
      key += fmt::format("%{:02X}", byte);
  }
  return key + "=";
}

std::string pluginEntry() {
  return std::string(kEntryStart) + R"( filename=\")" + replaced(escapeMarkup(pluginFile().string()), "\\", "\\\\") +
         R"(\" auto_load=\"1\")";
}

/// Where this ParaView's line starts and how long it is. The other lines belong to other installations.
std::pair<std::size_t, std::size_t> findLine(const std::string& text) {
  const std::size_t start = std::min(text.find("\n" + settingsKey()), text.size());
  return {start, std::min(text.find('\n', start + 1), text.size()) - start};
}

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
  const std::string text = readFileIfThere(settingsFile(installedParaViewVersion()));
  const auto [start, length] = findLine(text);
  return contains(text.substr(start, length), pluginEntry());
}

int installCommand(bool install) {
  const fs::path file = settingsFile(install ? requireFittingParaView() : installedParaViewVersion());
  const std::string original = readFileIfThere(file);
  std::string text = original;
  if (install && !contains(text, kSection))
    text += (text.empty() ? "" : "\n") + std::string(kSection) + "\n";
  if (install && findLine(text).second == 0)
    text.insert(text.find(kSection) + kSection.size(), "\n" + settingsKey() + "\"<Plugins></Plugins>\"");

  const auto [start, length] = findLine(text);
  std::string line = text.substr(start, length);
  for (auto at = line.find(kEntryStart); at != std::string::npos; at = line.find(kEntryStart))
    line.erase(at, line.find("/>", at) + 2 - at);
  if (install) {
    const auto end = line.find("</Plugins>");
    if (end == std::string::npos)
      throw std::runtime_error("the list of plugins in " + file.string() + " is not as expected; load " +
                               pluginFile().string() + " in Tools > Manage Plugins");
    line.insert(end, pluginEntry() + " />");
  }
  text.replace(start, length, line);
  if (text != original)
    rewriteFile(file, text);
  std::cout << (install ? "ParaView now loads the plugin when it starts"
                        : "ParaView no longer loads the plugin; your history is kept")
            << " (" << file.string()
            << ").\nA ParaView that is open now rewrites that file when it quits: close it, and run this again.\n";
  return 0;
}

int configCommand(const std::string& id, bool write) {
  const McpClient client = mcpClient(id);
  const fs::path& file = client.file;
  if (!write) {
    std::cerr << "For " << file.string() << " (--write adds it):\n";
    std::cout << withRegistration(client, localRegistration(platform::ownBinary()));
    return 0;
  }
  registerWith(client, localRegistration(platform::ownBinary()));
  std::cout << "Added to " << file.string() << ". Restart " << client.name << ".\n";
  return 0;
}

} // namespace pvmcp
