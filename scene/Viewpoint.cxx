#include "scene/Viewpoint.h"

namespace pvmcp {

std::set<std::string> movedCameraParts(const Patch& patch, ProxyKey view) {
  const ProxyRecord& after = patch.after().proxy(view);
  std::set<std::string> parts;
  for (const auto& [name, property] : after.properties)
    if (roleOf(after.kind(), name) == PropertyRole::Camera &&
        property.values != patch.before().proxy(view).values(name) && !isEditByParaView(patch, view, name))
      parts.insert(cameraPartOf(name));
  return parts;
}

ScenePtr withLaterCameras(const Scene& target, const Scene& earlier, const Scene& now) {
  auto result = std::make_shared<Scene>(target);
  for (const ProxyKey key : now.session().views) {
    const std::set<std::string> moved = movedCameraParts({earlier, now}, key);
    if (moved.empty() || !target.has(key))
      continue;
    ProxyRecord view = target.proxy(key);
    for (const auto& [name, property] : now.proxy(key).properties)
      if (roleOf(ProxyKind::View, name) == PropertyRole::Camera && moved.count(cameraPartOf(name)) != 0)
        view.properties[name] = property;
    result->set(key, std::move(view));
  }
  return result;
}

} // namespace pvmcp
