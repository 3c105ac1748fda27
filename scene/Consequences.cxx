#include "scene/MergeParts.h"

#include "scene/SceneNames.h"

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

bool showsColorsOf(const Scene& scene, ProxyKey view, const ProxyRecord& legend) {
  return !displaysColoredThrough(scene, view, legend.target("LookupTable").key).empty();
}

/// A legend that the patch removes stays if a later step asked for it or shows its colors. One whose colors the
/// patch takes out of the view is hidden. Gives that in words.
Strings matchLegendsToColors(Scene& scene, const Scene& ours, const Scene& wanted, const PropertySet& setLater) {
  Strings hidden;
  for (const ProxyKey view : ours.session().views)
    for (const Reference& held : ours.proxy(view).targets("Representations")) {
      const ProxyRecord& legend = ours.proxy(held.key);
      if (legend.kind() != ProxyKind::Legend || !legend.isOn("Visibility"))
        continue;
      const bool isShown = scene.proxy(held.key).isOn("Visibility");
      const bool isNeeded = showsColorsOf(scene, view, legend);
      const bool isHiddenOnPurpose = showsColorsOf(wanted, view, legend) && !setLater.count({held.key, "Visibility"});
      const bool isUnusedOnPurpose = wanted.proxy(held.key).isOn("Visibility") && !showsColorsOf(wanted, view, legend);
      if (!isShown && isNeeded && !isHiddenOnPurpose) {
        if (!scene.has(held.key))
          edit(scene, view,
               [&](ProxyRecord& record) { record.properties["Representations"].values.push_back({held}); });
        scene.setStored(held.key, ours.stored(held.key));
      } else if (isShown && !isNeeded && showsColorsOf(ours, view, legend) && !isUnusedOnPurpose) {
        edit(scene, held.key,
             [](ProxyRecord& record) { record.properties["Visibility"].values = {{std::int64_t{0}}}; });
        hidden.push_back(fmt::format("the {} of a later step is hidden, since nothing in {} has its colors any more",
                                     labelOf(ours, held.key), labelOf(ours, view)));
      }
    }
  return hidden;
}

/// A proxy that the merge adds gets the next free number if its name is already taken.
void renumberDuplicateNames(Scene& scene, const Scene& ours) {
  std::set<std::pair<std::string, std::string>> staying;
  std::set<std::pair<std::string, std::string>> taken;
  for (const ProxyKey key : scene.proxies()) {
    const std::pair name(scene.proxy(key).group(), scene.proxy(key).name());
    taken.insert(name);
    if (ours.has(key) && isNamedByUser(scene.proxy(key).kind()))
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

/// Sources of the same name are told apart by a rank. This closes the gaps that removed sources leave in the ranks.
void closeRankGaps(Scene& scene) {
  std::map<std::string, std::multimap<int, ProxyKey>> namesakes;
  for (const ProxyKey key : scene.proxies())
    if (const ProxyRecord& record = scene.proxy(key); record.kind() == ProxyKind::Source)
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

MergedScene withConsequences(Scene merged, const Scene& ours, const Scene& wanted, const PropertySet& setLater) {
  Strings hiddenLegends = matchLegendsToColors(merged, ours, wanted, setLater);
  dropOrphans(merged);
  followPalette(merged);
  followTime(merged, ours);
  renumberDuplicateNames(merged, ours);
  closeRankGaps(merged);
  return {std::move(merged), std::move(hiddenLegends)};
}

} // namespace pvmcp
