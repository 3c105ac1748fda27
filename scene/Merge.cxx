#include "scene/Merge.h"

#include "scene/Derived.h"
#include "scene/Describer.h"
#include "scene/Deviations.h"
#include "scene/MergeParts.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

/// Takes out of our list what the patch takes out, and appends what it adds.
Values mergedList(const Values& before, const Values& after, Values ours) {
  const auto has = [](const Values& list, const Element& element) { return holds(list, element); };
  eraseIf(ours, [&](const Element& own) { return has(before, own) && !has(after, own); });
  for (const Element& element : after)
    if (!has(before, element) && !has(ours, element))
      ours.push_back(element);
  return ours;
}

bool hasImpossibleLogScale(const ProxyRecord& map) {
  return map.isOn("UseLogScale") && !rangeOfMap(map).empty() && rangeOfMap(map)[0] <= 0;
}

/// Patch::applyTo is strict: it conflicts wherever both sides have changed a value. So this first rewrites a copy of
/// the patch. Wherever it can resolve such a difference, the copy goes from our value to the resolved one.
class Merger {
public:
  using Conflicts = std::vector<MergeConflict>;

  Merger(const Scene& ours, const Patch& patch, const PropertySet& setLater)
      : ours_(ours), patch_(patch), sinceAncestor_(patch.before(), ours), setLater_(setLater), before_(patch.before()),
        after_(patch.after()) {
    for (const Change& change : describeChanges(sinceAncestor_))
      if (!change.isIncidental() && change.kind != ChangeKind::Added && change.kind != ChangeKind::Set)
        editedByUs_.insert(change.key);
    for (const auto& [key, setting] : setLater)
      if (ours.proxy(key).kind() != ProxyKind::Legend) // withConsequences decides about legends.
        editedByUs_.insert(key);
    for (const ProxyKey key : patch.proxies())
      changesColoring_ = changesColoring_ || before_.proxy(key).coloredBy() != after_.proxy(key).coloredBy();
  }

  std::variant<MergedScene, Conflicts> merge() {
    for (const ProxyKey key : patch_.proxies())
      resolveProxy(key);
    resolveActiveObjects();
    std::variant<Scene, std::vector<Conflict>> applied = Patch(before_, after_).applyTo(ours_);
    while (applied.index() == 1 && resolveByKeepingMaps(std::get<1>(applied)))
      applied = Patch(before_, after_).applyTo(ours_);
    if (const auto* conflicts = std::get_if<1>(&applied))
      return describeConflicts(*conflicts);

    MergedScene merged = withConsequences(std::get<Scene>(std::move(applied)), ours_, patch_.after(), setLater_);
    if (Conflicts conflicts = conflictsIn(merged.scene); !conflicts.empty())
      return conflicts;
    for (std::string& text : editsMissingFrom(merged.scene, patch_))
      merged.deviations.push_back(std::move(text));
    return merged;
  }

private:
  /// Takes the proxy out of the patch.
  void keepOurs(ProxyKey key) {
    before_.setStored(key, ours_.stored(key));
    after_.setStored(key, ours_.stored(key));
  }

  void resolveProxy(ProxyKey key) {
    if (!ours_.has(key))
      return;
    const bool isEdited = editedByUs_.count(key) != 0;
    if (isMap(ours_.proxy(key).kind()) && (patch_.adds(key) || (patch_.removes(key) && isEdited)))
      keepOurs(key); // An array has one map, which all its displays share.
    else if (patch_.removes(key) && !isEdited)
      before_.setStored(key, ours_.stored(key)); // Only ParaView has changed it since, so it can go.
    else if (!patch_.adds(key) && !patch_.removes(key))
      resolveProperties(key);
  }

  /// The merged values of one property, or nothing if the two sides conflict.
  std::optional<Values> resolvedValues(ProxyKey key, const std::string& name) const {
    const ProxyRecord& ours = ours_.proxy(key);
    const Values& own = ours.values(name);
    const Values& old = patch_.before().proxy(key).values(name);
    const Values& wanted = patch_.after().proxy(key).values(name);
    const PropertyRole role = roleOf(ours.kind(), name);
    if (old == wanted || role == PropertyRole::Computed)
      return own;
    if (role == PropertyRole::ProxyList)
      return own == old ? wanted : mergedList(old, wanted, own);
    // A camera that has moved since is kept as it is, since mixing two cameras' properties makes no sense.
    if (role == PropertyRole::Camera)
      return movedCameraParts(sinceAncestor_, key).count(cameraPartOf(name)) != 0 ? own : wanted;
    if (own == old || role == PropertyRole::Bookkeeping)
      return wanted;
    if (role == PropertyRole::MapPoints)
      return mergedMapPoints(name, patch_.before().proxy(key), patch_.after().proxy(key), ours, changesColoring_);
    if (role != PropertyRole::MapReference && isEditByParaView(patch_, key, name))
      return own;
    return std::nullopt;
  }

  void resolveProperties(ProxyKey key) {
    const ProxyRecord& ours = ours_.proxy(key);
    ProxyRecord before = before_.proxy(key);
    ProxyRecord after = after_.proxy(key);
    for (const auto& [name, own] : ours.properties) {
      const std::optional<Values> resolved = resolvedValues(key, name);
      if (!resolved || (after.properties.count(name) == 0 && before.properties.count(name) != 0))
        continue;
      if (*resolved != after.values(name) || before.values(name) == after.values(name))
        after.properties[name] = own;
      after.properties[name].values = *resolved;
      before.properties[name] = own;
    }
    // These follow from the properties.
    before.output = after.output = ours.output;
    if (before.files != ours.files)
      before.files = after.files = ours.files;
    before_.set(key, std::move(before));
    after_.set(key, std::move(after));
  }

  /// Our active view and source stay active, unless the patch removes them.
  void resolveActiveObjects() {
    SessionRecord before = before_.session();
    SessionRecord after = after_.session();
    const ActiveObjects wanted = std::exchange(after.active, ours_.session().active);
    const auto remains = [&](ProxyKey key) { return after_.has(key) || (ours_.has(key) && !before_.has(key)); };
    const auto leaves = [&](const Reference& chosen) { return before_.has(chosen.key) && !after_.has(chosen.key); };
    for (auto& [model, object] : after.active) {
      if (!leaves(object.current) && !anyOf(object.selected, leaves))
        continue;
      const ActiveObject* other = findIn(wanted, model);
      object = {other && remains(other->current.key) ? other->current : Reference()};
      // With no active view, the next Show would make one outside any layout.
      for (const auto* views : {&ours_.session().views, &after_.session().views})
        for (const ProxyKey view : *views)
          if (model == "ActiveView" && !remains(object.current.key) && remains(view))
            object = {Reference{view}};
    }
    before.active = ours_.session().active;
    before_.setSession(std::move(before));
    after_.setSession(std::move(after));
  }

  /// A map is made by the first step that colors by its array, and later displays need it too. Gives whether any of
  /// the conflicts was of that kind.
  bool resolveByKeepingMaps(const std::vector<Conflict>& conflicts) {
    bool hasKeptAny = false;
    for (const Conflict& conflict : conflicts)
      if (!after_.has(conflict.missing) && isMap(ours_.proxy(conflict.missing).kind())) {
        keepOurs(conflict.missing);
        hasKeptAny = true;
      }
    return hasKeptAny;
  }

  /// Finds conflicts that a three-way comparison misses: a later step set the same value again, or a log scale would
  /// have a range that is not above 0.
  Conflicts conflictsIn(const Scene& merged) const {
    Conflicts conflicts;
    for (const auto& [key, setting] : settingsEditedBy(patch_)) {
      const ProxyRecord& ours = ours_.proxy(key);
      const bool isOfMap = setting == kMapShape || setting == kMapRange;
      const bool wouldChange = isOfMap ? differingMapParts(ours, merged.proxy(key)).count(setting) != 0
                                       : ours.values(setting) != merged.proxy(key).values(setting);
      if (wouldChange && setLater_.count({key, setting}) != 0 && roleOf(ours.kind(), setting) != PropertyRole::Camera)
        conflicts.push_back({key, setting, label(key),
                             isOfMap ? fmt::format("the {} of the {} has been set again", setting, label(key))
                                     : hasBeenSet(key, setting)});
    }
    for (const ProxyKey key : patch_.proxies())
      if (const ProxyRecord& map = merged.proxy(key); hasImpossibleLogScale(map) &&
                                                      !hasImpossibleLogScale(ours_.proxy(key)) &&
                                                      !hasImpossibleLogScale(patch_.after().proxy(key)))
        conflicts.push_back({key, ours_.proxy(key).isOn("UseLogScale") ? "UseLogScale" : kMapRange, label(key),
                             fmt::format("the {} would have a log scale over {}, which is not all above 0", label(key),
                                         inWords(rangeOfMap(map)))});
    return conflicts;
  }

  std::string label(ProxyKey key) const {
    return key == ProxyKey::None ? "a link" : labelOf(ours_.has(key) ? ours_ : after_.has(key) ? after_ : before_, key);
  }

  std::string hasBeenSet(ProxyKey key, const std::string& property) const {
    return fmt::format("{}.{} has been set to {}", label(key), pythonNameOf(ours_.proxy(key), property),
                       inWords(readableValue(ours_, key, property)));
  }

  Conflicts describeConflicts(const std::vector<Conflict>& conflicts) const {
    // A dangling reference that involves a helper or a fixed proxy is left out, since it repeats another proxy's
    // conflict.
    const auto isInternalProxy = [this](ProxyKey key) {
      return key != ProxyKey::None && (keys::isFixed(key) || ours_.proxy(key).kind() == ProxyKind::Helper);
    };
    Conflicts described;
    for (const auto& [cause, key, entry, missing] : conflicts) {
      if (cause == Conflict::Cause::Dangling && (isInternalProxy(key) || isInternalProxy(missing)))
        continue;
      MergeConflict conflict{key, entry, label(key), label(key) + " has been edited"};
      if (cause == Conflict::Cause::Dangling)
        conflict.text = label(key) + (ours_.has(missing) ? " builds on " + label(missing) + ", which would go"
                                                         : " needs " + label(missing) + ", which is not there");
      else if (!ours_.has(key) && key != ProxyKey::None)
        conflict.text = label(key) + " is not there";
      else if (ours_.proxy(key).properties.count(entry) != 0)
        conflict.text = hasBeenSet(key, entry);
      if (!anyOf(described, [&](const MergeConflict& other) { return other.text == conflict.text; }))
        described.push_back(std::move(conflict));
    }
    if (const Conflict& first = conflicts.front(); described.empty())
      described.push_back({first.proxy, "", label(first.proxy), label(first.proxy) + " needs " + label(first.missing)});
    return described;
  }

  const Scene& ours_;
  const Patch& patch_;
  const Patch sinceAncestor_; ///< What we have done since the patch's `before`.
  const PropertySet& setLater_;
  Scene before_; ///< With `after_`, the copy of the patch that is rewritten.
  Scene after_;
  std::set<ProxyKey> editedByUs_;
  /// Whether the patch colors a display by another array. ParaView then rescaled the map by itself, so our range may
  /// stay.
  bool changesColoring_ = false;
};

} // namespace

std::variant<MergedScene, std::vector<MergeConflict>> mergeInto(const Scene& ours, const Patch& patch,
                                                                const PropertySet& setLater) {
  const auto [before, after] = withKeysOf(ours, patch);
  const Patch withOurKeys(before, after);
  return Merger(ours, withOurKeys, setLater).merge();
}

PropertySet settingsEditedBy(const Patch& patch) {
  PropertySet settings;
  for (const ProxyKey key : patch.proxies()) {
    const ProxyRecord& before = patch.before().proxy(key);
    const ProxyRecord& after = patch.after().proxy(key);
    for (const auto& [name, property] : after.properties) {
      if (property.values == before.values(name) || isEditByParaView(patch, key, name))
        continue;
      if (roleOf(after.kind(), name) != PropertyRole::MapPoints)
        settings.emplace(key, name);
      else
        for (const std::string& part : differingMapParts(before, after))
          settings.emplace(key, part);
    }
  }
  return settings;
}

} // namespace pvmcp
