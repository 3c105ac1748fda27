#include "scene/Emptying.h"

#include <algorithm>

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

} // namespace pvmcp
