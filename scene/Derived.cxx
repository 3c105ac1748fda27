#include "scene/Derived.h"

namespace pvmcp {

ScenePtr withoutSources(const Scene& scene) {
  std::set<ProxyKey> kept;
  std::vector<ProxyKey> waiting;
  for (const ProxyKey key : scene.proxies())
    if (const ProxyKind kind = scene.proxy(key).kind();
        keys::isFixed(key) || kind == ProxyKind::View || kind == ProxyKind::Layout)
      waiting.push_back(key);
  while (!waiting.empty()) {
    const ProxyKey key = waiting.back();
    waiting.pop_back();
    if (!kept.insert(key).second)
      continue;
    for (const ProxyKey part : scene.proxy(key).references())
      if (const ProxyKind kind = scene.proxy(part).kind();
          scene.has(part) && kind != ProxyKind::Source && kind != ProxyKind::Animation && !isDrawnInView(kind))
        waiting.push_back(part);
  }

  const auto isGone = [&](ProxyKey key) { return key != ProxyKey::None && kept.count(key) == 0; };
  auto emptied = std::make_shared<Scene>();
  for (const ProxyKey key : kept) {
    ProxyRecord record = scene.proxy(key);
    record.dropReferences(isGone);
    emptied->set(key, std::move(record));
  }
  SessionRecord session = scene.session();
  session.dropReferences(isGone);
  emptied->setSession(std::move(session));
  return emptied;
}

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
