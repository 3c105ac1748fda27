#include "scene/SceneNames.h"

#include "common/Text.h"

namespace pvmcp {

std::string labelOf(const Scene& scene, ProxyKey key) {
  if (key == keys::kPalette)
    return "palette";
  if (key == keys::kAnimation || key == keys::kTimeKeeper)
    return "animation";
  const ProxyRecord& record = scene.proxy(key);
  const std::string array = record.name().substr(0, record.name().rfind('.'));
  if (record.kind() == ProxyKind::Helper) {
    const ProxyKey owner = record.names[0].owner;
    return labelOf(scene, owner) + "." + pythonNameOf(scene.proxy(owner), record.name());
  }
  if (record.kind() == ProxyKind::Display)
    return sourceNameOf(scene, key) + " display";
  if (record.kind() == ProxyKind::ColorMap)
    return array + " color map";
  if (record.kind() == ProxyKind::OpacityMap)
    return array + " opacity map";
  if (record.kind() == ProxyKind::Legend)
    return replaced(labelOf(scene, record.target("LookupTable").key), " color map", "") + " legend";
  return record.name().empty() ? record.definition.type : record.name();
}

std::string sourceNameOf(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  if (record.kind() == ProxyKind::Source)
    return record.name();
  if (record.kind() == ProxyKind::Helper)
    return sourceNameOf(scene, record.names[0].owner);
  return record.kind() == ProxyKind::Display ? sourceNameOf(scene, record.target("Input").key) : "";
}

std::string viewNameOf(const Scene& scene, ProxyKey representation) {
  for (const ProxyKey view : scene.session().views)
    for (const Element& held : scene.proxy(view).values("Representations"))
      if (held.reference() && held.reference()->key == representation)
        return labelOf(scene, view);
  return "";
}

std::string pythonNameOf(const ProxyRecord& record, const std::string& property) {
  const Property* found = findIn(record.properties, property);
  return found && !found->pythonName.empty() ? found->pythonName : property;
}

} // namespace pvmcp
