#include "bridge/wire/Instances.h"

#include "bridge/wire/Protocol.h"
#include "common/Files.h"
#include "common/Json.h"

#include <iostream>

namespace pvmcp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Instance, host, port, token, pid, startedMs, paraview, headless,
                                                machine, history, hasChosenHome)

namespace {

fs::path lockFileOf(fs::path file) {
  return file.replace_extension(".live");
}

bool isHomeChosen() {
  return !environment("PARAVIEW_MCP_HOME").empty();
}

/// It depends on no variable, since MCP clients pass on next to none.
fs::path commonFolder() {
  return platform::defaultStateFolder() / "paraview-mcp/instances";
}

fs::path ownFolder() {
  return isHomeChosen() ? homeFolder() / "instances" : commonFolder();
}

fs::path newFileIn(const fs::path& folder) {
  platform::makePrivateFolder(folder);
  return folder / (platform::randomHex(8) + ".json");
}

std::vector<Instance> instancesIn(const fs::path& folder) {
  std::vector<Instance> found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().extension() != ".json")
      continue;
    try {
      const auto instance = JsonValue::parse(readFile(entry.path())).get<Instance>();
      if (instance.machine != platform::hostName())
        continue;
      if (platform::ProcessLock::isHeld(lockFileOf(entry.path()))) {
        found.push_back(instance);
      } else {
        fs::remove(entry.path(), absent);
        fs::remove(lockFileOf(entry.path()), absent);
      }
    } catch (const std::exception&) {
      continue; // It ended while we looked, or the file is not ours. Either way it offers no ParaView.
    }
  }
  std::sort(found.begin(), found.end(), [](const Instance& a, const Instance& b) { return a.startedMs > b.startedMs; });
  return found;
}

} // namespace

std::vector<Instance> runningInstances() {
  return instancesIn(ownFolder());
}

std::vector<Instance> instancesWithDefaultHome() {
  std::vector<Instance> found = instancesIn(commonFolder());
  eraseIf(found, &Instance::hasChosenHome);
  return found;
}

std::optional<Instance> configuredInstance() {
  const std::string host = environment("PARAVIEW_HOST");
  const std::string port = environment("PARAVIEW_PORT");
  if (host.empty() && port.empty())
    return std::nullopt;
  Instance instance{host.empty() ? "127.0.0.1" : host, port.empty() ? kDefaultPort : std::atoi(port.c_str())};
  if (instance.port <= 0 || instance.port > 65535)
    throw std::invalid_argument("PARAVIEW_PORT is '" + port + "', which is not a port");
  for (const Instance& known : runningInstances())
    if (known.port == instance.port &&
        (known.host == instance.host || (instance.host == "localhost" && known.host == "127.0.0.1")))
      return known;
  return instance;
}

struct InstanceFile::Announcement {
  fs::path path;
  platform::ProcessLock lock{lockFileOf(path)};

  Announcement(const fs::path& folder, const Instance& instance) : path(newFileIn(folder)) {
    writePrivateFile(path, dump(instance));
  }
  ~Announcement() {
    std::error_code removedByTheNextReader;
    fs::remove(path, removedByTheNextReader);
  }
};

InstanceFile::InstanceFile(Instance instance) {
  instance.hasChosenHome = isHomeChosen();
  announcements_.push_back(std::make_unique<Announcement>(ownFolder(), instance));
  try {
    if (environment("PARAVIEW_MCP_UNLISTED").empty() &&
        fs::weakly_canonical(ownFolder()) != fs::weakly_canonical(commonFolder()))
      announcements_.push_back(std::make_unique<Announcement>(commonFolder(), instance));
  } catch (const std::system_error& error) { // That may be why another home was chosen.
    std::cerr << "ParaView MCP: only clients with PARAVIEW_MCP_HOME will find this ParaView: " << error.what() << '\n';
  }
}

InstanceFile::~InstanceFile() = default;

} // namespace pvmcp
