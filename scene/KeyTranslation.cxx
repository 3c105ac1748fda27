#include "scene/MergeParts.h"

#include "common/Text.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

/// Tells apart sources that have one name, and their displays.
int rankOfSource(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  const ProxyNames& names =
      (record.kind() == ProxyKind::Display ? scene.proxy(record.target("Input").key) : record).names;
  return names.empty() ? 0 : names[0].rank;
}

/// A text that is the same for the same proxy in any recording. Empty for a proxy without a name.
std::string identityOf(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  const ProxyKey owner = record.names.empty() ? ProxyKey::None : record.names[0].owner;
  return record.names.empty() ? ""
                              : join({record.group(), labelOf(scene, key), record.definition.type,
                                      std::to_string(rankOfSource(scene, key)), viewNameOf(scene, key),
                                      owner == ProxyKey::None ? "" : identityOf(scene, owner)},
                                     "\n");
}

} // namespace

std::pair<Scene, Scene> withKeysOf(const Scene& ours, const Patch& patch) {
  std::map<std::string, ProxyKey> unclaimed;
  for (const ProxyKey key : ours.proxies())
    if (!patch.before().has(key) && !patch.after().has(key) && !identityOf(ours, key).empty())
      unclaimed[identityOf(ours, key)] = key;
  std::map<ProxyKey, ProxyKey> keys;
  for (const Scene* side : {&patch.before(), &patch.after()})
    for (const ProxyKey key : side->proxies())
      // What the patch adds is new, but there is only one map for an array.
      if (!ours.has(key) && keys.count(key) == 0 && (patch.before().has(key) || isMap(side->proxy(key).kind())))
        if (const auto twin = unclaimed.extract(identityOf(*side, key)))
          keys[key] = twin.mapped();
  if (keys.empty())
    return {patch.before(), patch.after()};

  const auto ourKey = [&](ProxyKey key) { return keys.count(key) != 0 ? keys[key] : key; };
  const auto translate = [&](const Scene& side) {
    Scene scene;
    for (const ProxyKey key : side.proxies()) {
      ProxyRecord record = side.proxy(key);
      record.replaceKeys(ourKey);
      scene.set(ourKey(key), std::move(record));
    }
    SessionRecord session = side.session();
    for (auto& [name, link] : session.links)
      for (LinkEnd& end : link.ends)
        end.proxy.key = ourKey(end.proxy.key);
    std::transform(session.views.begin(), session.views.end(), session.views.begin(), ourKey);
    session.active.clear();
    scene.setSession(std::move(session));
    return scene;
  };
  return {translate(patch.before()), translate(patch.after())};
}

} // namespace pvmcp
