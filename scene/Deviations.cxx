#include "scene/Deviations.h"

#include "scene/Merge.h"
#include "scene/MergeParts.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

/// An opacity map comes and goes with its color map, so one sentence serves for both.
bool goesWithColorMap(const Scene& scene, ProxyKey key, const std::function<bool(ProxyKey)>& isNamed) {
  return isMap(scene.proxy(key).kind()) && anyOf(scene.proxies(), [&](ProxyKey other) {
           return scene.proxy(other).kind() == ProxyKind::ColorMap && holds(scene.proxy(other).references(), key) &&
                  isNamed(other);
         });
}

std::string whyNotRemoved(const Scene& merged, ProxyKey key) {
  const bool isLegend = merged.proxy(key).kind() == ProxyKind::Legend;
  const ProxyKey map = isLegend ? merged.proxy(key).target("LookupTable").key : key;
  Strings users;
  for (const ProxyKey view : merged.session().views)
    for (const ProxyKey display : displaysColoredThrough(merged, view, map))
      users.push_back(sourceNameOf(merged, display));
  const std::string what = isLegend ? "" : " with its colors and range";
  return fmt::format("{} stays{}, since {}", labelOf(merged, key), what,
                     users.empty() ? "a later step uses it" : "it is in use for " + listed(users, 3));
}

std::string missingEdit(const Scene& merged, const Patch& patch, ProxyKey key, const std::string& setting) {
  const ProxyRecord& got = merged.proxy(key);
  const ProxyRecord& wanted = patch.after().proxy(key);
  const std::string label = labelOf(merged, key);
  if (setting == kMapShape || setting == kMapRange) {
    if (differingMapParts(got, wanted).count(setting) == 0)
      return "";
    return setting == kMapRange ? fmt::format("the range of the {} stays {}, and is not {}", label,
                                              inWords(rangeOfMap(got)), inWords(rangeOfMap(wanted)))
                                : fmt::format("the points of the {} stay as they are", label);
  }
  if (got.values(setting) == wanted.values(setting))
    return "";
  if (roleOf(got.kind(), setting) == PropertyRole::Camera)
    return fmt::format("the {} of {} stays where it has been moved since", cameraPartOf(setting), label);
  return fmt::format("{}.{} stays {}, and is not {}", label, pythonNameOf(got, setting),
                     inWords(readableValue(merged, key, setting)), inWords(readableValue(patch.after(), key, setting)));
}

/// Whether it reads, directly or not, from one of the sources.
bool isDownstreamOf(const Scene& scene, ProxyKey key, const std::set<ProxyKey>& sources) {
  return anyOf(scene.proxy(key).references(), [&](ProxyKey input) {
    return scene.proxy(input).kind() == ProxyKind::Source &&
           (sources.count(input) != 0 || isDownstreamOf(scene, input, sources));
  });
}

std::set<ProxyKey> sourcesEditedBy(const Patch& patch) {
  std::set<ProxyKey> sources;
  for (auto [key, setting] : settingsEditedBy(patch)) {
    if (patch.adds(key))
      continue;
    while (patch.after().proxy(key).kind() == ProxyKind::Helper)
      key = patch.after().proxy(key).names[0].owner;
    if (patch.after().proxy(key).kind() == ProxyKind::Source)
      sources.insert(key);
  }
  return sources;
}

/// The other representations ignore the sizes that ParaView fits to the data.
bool usesFittedSizes(const ProxyRecord& display) {
  const Values& type = display.values("Representation");
  return type == Values{{"Volume"}} || type == Values{{"Point Gaussian"}} || type == Values{{"3D Glyphs"}};
}

} // namespace

Strings editsMissingFrom(const Scene& merged, const Patch& patch) {
  Strings missing;
  const auto stays = [&](ProxyKey key) { return patch.removes(key) && merged.has(key); };
  for (const ProxyKey key : patch.proxies()) {
    const bool isNamed = !keys::isFixed(key) && !(patch.removes(key) ? merged : patch.after()).proxy(key).names.empty();
    if (isNamed && stays(key) && !goesWithColorMap(merged, key, stays))
      missing.push_back(whyNotRemoved(merged, key));
    else if (isNamed && patch.adds(key) && !merged.has(key))
      missing.push_back(labelOf(patch.after(), key) + " is left out");
  }
  const PropertySet settings = settingsEditedBy(patch);
  for (const auto& [key, setting] : settings) {
    const auto hasSameEdit = [&, &setting = setting](ProxyKey map) {
      return settings.count({map, setting}) != 0 && !missingEdit(merged, patch, map, setting).empty();
    };
    const std::string text = merged.has(key) ? missingEdit(merged, patch, key, setting) : "";
    if (!text.empty() && !goesWithColorMap(merged, key, hasSameEdit) && !holds(missing, text))
      missing.push_back(text);
  }
  return missing;
}

Strings settingsFittedToOtherData(const Scene& merged, const Patch& dataEdit, const Patch& fitting) {
  const std::set<ProxyKey> edited = sourcesEditedBy(dataEdit);
  const bool changesTime = settingsEditedBy(dataEdit).count({keys::kAnimation, "AnimationTime"}) != 0;
  if (edited.empty() && !changesTime)
    return {};
  const auto colorsOtherData = [&](ProxyKey map) {
    for (const ProxyKey view : merged.session().views)
      for (const ProxyKey display : displaysColoredThrough(merged, view, map))
        if (changesTime || isDownstreamOf(merged, display, edited))
          return true;
    return false;
  };

  std::set<ProxyKey> fitted;
  for (const auto& [key, setting] : settingsEditedBy(fitting)) {
    const ProxyRecord& record = merged.proxy(key);
    const bool isNew = fitting.adds(key) && (record.kind() == ProxyKind::Source || usesFittedSizes(record));
    const bool namesAnArray = isArraySelection(record.values(setting)) &&
                              (!fitting.adds(key) || (setting == "ColorArrayName" && !record.coloredBy().empty()));
    if (record.kind() == ProxyKind::ColorMap ? setting == kMapRange && colorsOtherData(key)
                                             : (isNew || namesAnArray) && isDownstreamOf(merged, key, edited))
      fitted.insert(key);
  }
  Strings labels;
  for (const ProxyKey key : fitted)
    labels.push_back(labelOf(merged, key));
  if (labels.empty())
    return {};
  return {fmt::format("{} {} set up for other data than {} now, and not fitted again", listed(labels, 20),
                      labels.size() == 1 ? "was" : "were", labels.size() == 1 ? "it gets" : "they get")};
}

} // namespace pvmcp
