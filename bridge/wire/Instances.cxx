#include "bridge/wire/Instances.h"

#include "bridge/wire/Protocol.h"
#include "common/Files.h"
#include "common/Json.h"

#include <algorithm>

namespace pvmcp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instance, host, port, token, pid, startedMs, paraview, headless, machine)

namespace {

fs::path lockFileOf(fs::path file) {
  return file.replace_extension(".live");
}

fs::path newInstancePath() {
  platform::makePrivateFolder(instanceFolder());
  return instanceFolder() / (platform::randomHex(8) + ".json");
}

} // namespace

std::vector<Instance> runningInstances() {
  std::vector<Instance> found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(instanceFolder(), absent)) {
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

InstanceFile::InstanceFile(const Instance& instance) : path_(newInstancePath()), processLock_(lockFileOf(path_)) {
  platform::writePrivateFile(path_, dump(instance));
}

InstanceFile::~InstanceFile() {
  std::error_code removedByTheNextReader;
  fs::remove(path_, removedByTheNextReader);
}

} // namespace pvmcp
