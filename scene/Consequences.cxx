#include "scene/Consequences.h"

#include "common/Text.h"

#include <algorithm>
#include <set>

namespace pvmcp {
namespace {

void edit(Scene& scene, ProxyKey key, const std::function<void(ProxyRecord&)>& change) {
  ProxyRecord record = scene.proxy(key);
  change(record);
  scene.set(key, std::move(record));
}

void followPalette(Scene& scene) {
  for (const ProxyKey key : scene.proxies())
    for (const auto& [name, property] : Properties(scene.proxy(key).properties))
      if (const Property* color = findIn(scene.proxy(keys::kPalette).properties, property.paletteColor);
          color && color->values != property.values)
        edit(scene, key, [&, &name = name](ProxyRecord& record) { record.properties[name].values = color->values; });
}

void followTime(Scene& scene, const Scene& ours) {
  const ProxyRecord& keeper = scene.proxy(keys::kTimeKeeper);
  const Values& time = keeper.values("Time");
  const bool hasMoved = time != ours.proxy(keys::kTimeKeeper).values("Time");
  for (const Reference& view : keeper.targets("Views"))
    if (!time.empty() && (hasMoved || !ours.has(view.key)))
      edit(scene, view.key, [&](ProxyRecord& record) { record.properties["ViewTime"].values = time; });
}

bool showsColorsOf(const Scene& scene, ProxyKey view, Reference map) {
  const std::vector<Reference> displays = scene.proxy(view).targets("Representations");
  return std::any_of(displays.begin(), displays.end(), [&](const Reference& held) {
    const ProxyRecord& display = scene.proxy(held.key);
    const Values& array = display.values("ColorArrayName");
    return display.isOn("Visibility") && display.target("LookupTable") == map && !array.empty() &&
           array.back() != Element{std::string()};
  });
}

/// A legend that went with the last display in its colors stays if we have shown another since.
void keepNeededLegends(Scene& scene, const Scene& ours, const Scene& theirs) {
  for (const ProxyKey view : ours.session().views)
    for (const Reference& held : ours.proxy(view).targets("Representations")) {
      const ProxyRecord& legend = ours.proxy(held.key);
      const Reference map = legend.target("LookupTable");
      const bool hasGone =
          legend.group() == "scalar_bars" && legend.isOn("Visibility") && !scene.proxy(held.key).isOn("Visibility");
      if (!hasGone || showsColorsOf(theirs, view, map) || !showsColorsOf(scene, view, map))
        continue;
      if (!scene.has(held.key))
        edit(scene, view, [&](ProxyRecord& record) { record.properties["Representations"].values.push_back({held}); });
      scene.setStored(held.key, ours.stored(held.key));
    }
}

/// What arrives gets the next free number if its name has been taken since.
void giveFreeNames(Scene& scene, const Scene& ours) {
  std::set<std::pair<std::string, std::string>> staying;
  std::set<std::pair<std::string, std::string>> taken;
  for (const ProxyKey key : scene.proxies()) {
    const std::pair name(scene.proxy(key).group(), scene.proxy(key).name());
    taken.insert(name);
    if (ours.has(key) && contains(" sources views layouts extractors ", " " + name.first + " "))
      staying.insert(name);
  }
  for (const ProxyKey key : scene.proxies()) {
    std::pair name(scene.proxy(key).group(), scene.proxy(key).name());
    if (ours.has(key) || staying.count(name) == 0)
      continue;
    const std::string stem = name.second.substr(0, name.second.find_last_not_of("0123456789") + 1);
    for (int number = 2; !taken.insert(name).second; ++number)
      name.second = stem + std::to_string(number);
    edit(scene, key, [&](ProxyRecord& record) { record.names[0] = {name.first, name.second}; });
  }
}

/// One of several sources of a name may have gone.
void closeRanks(Scene& scene) {
  std::map<std::string, std::multimap<int, ProxyKey>> namesakes;
  for (const ProxyKey key : scene.proxies())
    if (const ProxyRecord& record = scene.proxy(key); record.group() == "sources")
      namesakes[record.name()].emplace(record.names[0].rank, key);
  for (const auto& [name, ranked] : namesakes) {
    int next = 0;
    for (const auto& [rank, key] : ranked)
      if (const int place = next++; place != rank)
        edit(scene, key, [place](ProxyRecord& record) { record.names[0].rank = place; });
  }
}

/// A proxy without a name, such as a selection, lasts only as long as something holds it.
void dropOrphans(Scene& scene) {
  std::vector<ProxyKey> reached = scene.session().references();
  for (const ProxyKey key : scene.proxies())
    if (keys::isFixed(key) || !scene.proxy(key).names.empty())
      reached.push_back(key);
  std::set<ProxyKey> held;
  while (!reached.empty()) {
    const ProxyKey key = reached.back();
    reached.pop_back();
    if (held.insert(key).second)
      for (const ProxyKey other : scene.proxy(key).references())
        reached.push_back(other);
  }
  for (const ProxyKey key : scene.proxies())
    if (held.count(key) == 0)
      scene.setStored(key, nullptr);
}

} // namespace

Scene withConsequences(Scene merged, const Scene& ours, const Scene& theirs) {
  keepNeededLegends(merged, ours, theirs);
  dropOrphans(merged);
  followPalette(merged);
  followTime(merged, ours);
  giveFreeNames(merged, ours);
  closeRanks(merged);
  return merged;
}

} // namespace pvmcp
