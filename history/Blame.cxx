#include "history/Blame.h"

#include "common/Files.h"
#include "scene/Describer.h"
#include "scene/MergeParts.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

/// Visits the steps from the newest, until `isMeant` takes one.
StepId findNewest(History& history, const std::vector<StepId>& steps,
                  const std::function<bool(const Step&, const Patch&)>& isMeant) {
  for (auto id = steps.rbegin(); id != steps.rend(); ++id) {
    const std::optional<Step> step = history.find(*id);
    if (!step || (step->before == step->after && step->edit().reassigned.empty()))
      continue;
    const ScenePtr before = history.snapshots().load(step->before).scene();
    const ScenePtr after = history.snapshots().load(step->after).scene();
    if (before && after && isMeant(*step, {*before, *after}))
      return *id;
  }
  return StepId::None;
}

bool changes(const Step& step, const Patch& patch, ProxyKey key, const std::string& property) {
  const ProxyRecord& before = patch.before().proxy(key);
  const ProxyRecord& after = patch.after().proxy(key);
  for (const auto& [proxy, name] : step.edit().reassigned)
    if (proxy == key && (property.empty() || name == property))
      return true;
  if (patch.adds(key) || patch.removes(key))
    return true;
  if (property == kMapRange || property == kMapShape)
    return differingMapParts(before, after).count(property) != 0;
  if (!property.empty())
    return before.values(property) != after.values(property);
  return anyOf(describeChanges(patch), [&](const Change& one) { return one.key == key && !one.isIncidental(); });
}

/// From a name in Python or in a Change, such as "preset" or "SeriesColor[Temp]".
std::string recordedNameOf(const ProxyRecord& record, const std::string& given) {
  std::string name = given == "preset" ? kMapShape : given.substr(0, given.find('['));
  for (const auto& [recorded, property] : record.properties)
    if (property.pythonName == name && !name.empty())
      return recorded;
  return name;
}

} // namespace

StepId lastToSet(History& history, const std::vector<StepId>& steps, ProxyKey proxy, const std::string& property) {
  return findNewest(history, steps,
                    [&](const Step& step, const Patch& patch) { return changes(step, patch, proxy, property); });
}

StepId lastToSet(History& history, const std::vector<StepId>& steps, const std::string& qualifiedName) {
  const std::size_t dot = std::min(qualifiedName.rfind('.'), qualifiedName.size());
  std::optional<std::pair<ProxyKey, std::string>> meant;
  findNewest(history, steps, [&](const Step&, const Patch& patch) {
    for (const Scene* scene : {&patch.after(), &patch.before()})
      for (const ProxyKey key : scene->proxies())
        if (const std::string label = meant || key == keys::kTimeKeeper ? "" : labelOf(*scene, key);
            !label.empty() && (label == qualifiedName || label == qualifiedName.substr(0, dot)))
          meant.emplace(key,
                        recordedNameOf(scene->proxy(key), label == qualifiedName ? "" : qualifiedName.substr(dot + 1)));
    return meant.has_value();
  });
  return meant ? lastToSet(history, steps, meant->first, meant->second) : StepId::None;
}

std::vector<StepId> writersOf(History& history, const std::filesystem::path& file) {
  return history.database().ids<StepId>(
      "SELECT DISTINCT step FROM files WHERE content_after = ? AND step > 0 ORDER BY step", hashOf(readFile(file)));
}

} // namespace pvmcp
