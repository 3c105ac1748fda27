#include "scene/Merge.h"

#include "scene/Consequences.h"
#include "scene/Describer.h"
#include "scene/MapMerge.h"
#include "scene/SceneNames.h"
#include "scene/ValueWords.h"
#include "scene/Viewpoint.h"

#include <set>

namespace pvmcp {
namespace {

bool isMap(const ProxyRecord& record) {
  return record.group() == "lookup_tables" || record.group() == "piecewise_functions" ||
         record.group() == "transfer_2d_functions";
}

/// What a proxy is, in any recording.
std::string identityOf(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  const ProxyKey owner = record.names.empty() ? ProxyKey::None : record.names[0].owner;
  return record.names.empty() ? ""
                              : join({record.group(), labelOf(scene, key), record.definition.type,
                                      viewNameOf(scene, key), owner == ProxyKey::None ? "" : identityOf(scene, owner)},
                                     "\n");
}

/// The patch's two scenes with the keys that their proxies have in ours.
std::pair<Scene, Scene> translated(const Patch& patch, const Scene& ours) {
  std::map<std::string, ProxyKey> unclaimed;
  for (const ProxyKey key : ours.proxies())
    if (!patch.before().has(key) && !patch.after().has(key) && !identityOf(ours, key).empty())
      unclaimed[identityOf(ours, key)] = key;
  std::map<ProxyKey, ProxyKey> keys;
  for (const Scene* side : {&patch.before(), &patch.after()})
    for (const ProxyKey key : side->proxies())
      // What the patch adds is new, but there is only one map for an array.
      if (!ours.has(key) && keys.count(key) == 0 && (patch.before().has(key) || isMap(side->proxy(key))))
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

bool isListOfProxies(const std::string& name) {
  return contains(" Representations Views TimeSources SuppressedTimeSources ViewModules Cues AdditionalLights ",
                  " " + name + " ");
}

Values mergedList(const Values& before, const Values& after, Values ours) {
  const auto has = [](const Values& list, const Element& element) {
    return std::count(list.begin(), list.end(), element) != 0;
  };
  ours.erase(std::remove_if(ours.begin(), ours.end(),
                            [&](const Element& own) { return has(before, own) && !has(after, own); }),
             ours.end());
  for (const Element& element : after)
    if (!has(before, element) && !has(ours, element))
      ours.push_back(element);
  return ours;
}

/// Edits the patch's two sides until only true conflicts are left.
class Merger {
public:
  Merger(const Scene& ours, const Patch& patch) : ours_(ours) { std::tie(before_, after_) = translated(patch, ours); }

  std::variant<Scene, std::vector<Clash>> merge() {
    const Scene theirs = after_;
    for (const Change& change : describeChanges({before_, ours_}))
      if (!change.isIncidental() && change.kind != ChangeKind::Added && change.kind != ChangeKind::Set)
        editedByUs_.insert(change.key);
    const std::vector<ProxyKey> touched = Patch(before_, after_).proxies();
    recolors_ = std::any_of(touched.begin(), touched.end(), [this](ProxyKey key) {
      return before_.proxy(key).values("ColorArrayName") != after_.proxy(key).values("ColorArrayName");
    });
    for (const ProxyKey key : touched)
      reconcile(key);
    reconcileSession();
    for (;;) {
      auto result = Patch(before_, after_).applyTo(ours_);
      if (auto* scene = std::get_if<Scene>(&result))
        return withConsequences(std::move(*scene), ours_, theirs);
      const auto& conflicts = std::get<std::vector<Conflict>>(result);
      if (std::count_if(conflicts.begin(), conflicts.end(),
                        [this](const Conflict& conflict) { return keepsWhatIsNeeded(conflict); }) == 0)
        return clashesOf(conflicts);
    }
  }

private:
  void keepOurs(ProxyKey key) {
    before_.setStored(key, ours_.stored(key));
    after_.setStored(key, ours_.stored(key));
  }

  void reconcile(ProxyKey key) {
    if (!ours_.has(key))
      return;
    if (isMap(ours_.proxy(key)) && (!before_.has(key) || (!after_.has(key) && editedByUs_.count(key) != 0)))
      keepOurs(key);
    else if (!after_.has(key) && editedByUs_.count(key) == 0)
      before_.setStored(key, ours_.stored(key));
    else if (before_.has(key) && after_.has(key))
      reconcileProperties(key);
  }

  void reconcileProperties(ProxyKey key) {
    const ProxyRecord& ours = ours_.proxy(key);
    ProxyRecord before = before_.proxy(key);
    ProxyRecord after = after_.proxy(key);
    const auto isOfCamera = [&](const std::string& name) { return ours.group() == "views" && isViewpoint(name); };
    const bool hasLookedElsewhere = std::any_of(ours.properties.begin(), ours.properties.end(), [&](const auto& own) {
      return isOfCamera(own.first) && own.second.values != before.values(own.first);
    });
    for (const auto& [name, own] : ours.properties) {
      const Values old = before.values(name);
      const Values wanted = after.values(name);
      std::optional<Values> merged;
      if (old == wanted || followsTheData(name) || (isOfCamera(name) && hasLookedElsewhere) ||
          (key == keys::kTimeKeeper && !isListOfProxies(name) && own.values != old))
        merged = own.values;
      else if (own.values == old || isSideNote(name))
        merged = wanted;
      else if (isListOfProxies(name))
        merged = mergedList(old, wanted, own.values);
      else if (isMap(ours) && endsWith(name, "Points"))
        merged = mergedMapPoints(name, before_.proxy(key), after_.proxy(key), ours, recolors_);
      if (!merged || (after.properties.count(name) == 0 && before.properties.count(name) != 0))
        continue;
      before.properties[name] = own;
      if (*merged != wanted || old == wanted)
        after.properties[name] = own;
      after.properties[name].values = *merged;
    }
    // These follow from the rest.
    before.output = after.output = ours.output;
    if (before.files != ours.files)
      before.files = after.files = ours.files;
    before_.set(key, std::move(before));
    after_.set(key, std::move(after));
  }

  void reconcileSession() {
    SessionRecord before = before_.session();
    SessionRecord after = after_.session();
    const ActiveObjects wanted = std::exchange(after.active, ours_.session().active);
    const auto remains = [&](ProxyKey key) { return after_.has(key) || (ours_.has(key) && !before_.has(key)); };
    for (auto& [model, object] : after.active) {
      const auto leaves = [&](const Reference& chosen) { return before_.has(chosen.key) && !after_.has(chosen.key); };
      if (leaves(object.current) || std::any_of(object.selected.begin(), object.selected.end(), leaves)) {
        const ActiveObject* other = findIn(wanted, model);
        object = {other && remains(other->current.key) ? other->current : Reference()};
        // With no active view, the next Show would make one outside any layout.
        for (const auto* views : {&ours_.session().views, &after_.session().views})
          for (const ProxyKey view : *views)
            if (model == "ActiveView" && !remains(object.current.key) && remains(view))
              object = {Reference{view}};
      }
    }
    before.active = ours_.session().active;
    before_.setSession(std::move(before));
    after_.setSession(std::move(after));
  }

  /// A map comes with the first step that colors by its array, and serves all later ones.
  bool keepsWhatIsNeeded(const Conflict& conflict) {
    const ProxyKey key = conflict.missing;
    if (conflict.cause != Conflict::Cause::Dangling || after_.has(key) || !isMap(ours_.proxy(key)))
      return false;
    keepOurs(key);
    return true;
  }

  std::string label(ProxyKey key) const {
    return key == ProxyKey::None ? "a link" : labelOf(ours_.has(key) ? ours_ : after_.has(key) ? after_ : before_, key);
  }

  std::vector<Clash> clashesOf(const std::vector<Conflict>& conflicts) const {
    std::vector<Clash> clashes;
    for (const auto& [cause, key, entry, missing] : conflicts) {
      Clash clash{label(key), entry.empty() ? "" : pythonNameOf(ours_.proxy(key), entry)};
      if (cause == Conflict::Cause::Dangling && (isListHolder(key) || isListHolder(missing)))
        continue; // It only echoes another.
      if (cause == Conflict::Cause::Dangling)
        clash.text = clash.subject + (ours_.has(missing) ? " builds on " + label(missing) + ", which would go"
                                                         : " needs " + label(missing) + ", which is not there");
      else if (!ours_.has(key) && key != ProxyKey::None)
        clash.text = clash.subject + " is not there";
      else if (ours_.proxy(key).properties.count(entry) != 0)
        clash.text = fmt::format("{}.{} has been set to {}", clash.subject, clash.property,
                                 inWords(readableValue(ours_, key, entry)));
      else
        clash.text = clash.subject + " has been edited";
      if (std::none_of(clashes.begin(), clashes.end(), [&](const Clash& other) { return other.text == clash.text; }))
        clashes.push_back(std::move(clash));
    }
    if (clashes.empty())
      clashes.push_back(
          {label(conflicts[0].proxy), "", label(conflicts[0].proxy) + " needs " + label(conflicts[0].missing)});
    return clashes;
  }

  bool isListHolder(ProxyKey key) const {
    return key != ProxyKey::None && (keys::isFixed(key) || ours_.proxy(key).group() == "helpers");
  }

  const Scene& ours_;
  Scene before_;
  Scene after_;
  std::set<ProxyKey> editedByUs_;
  bool recolors_ = false; ///< Then a map that the patch rescales was only fitted to what it colors.
};

std::set<std::string> codeOf(const Scene& scene) {
  std::set<std::string> code;
  for (const ProxyKey key : scene.proxies()) {
    const ProxyRecord& record = scene.proxy(key);
    for (const auto& [name, property] : record.properties)
      for (const Element& element : property.values)
        if (element.text() && !trimmed(*element.text()).empty() && (property.isCustom || contains(name, "Script")) &&
            (contains(name, "Script") || contains(name, "Expression") || name == "QueryString" || name == "PythonPath"))
          code.insert(labelOf(scene, key) + "." + name + ":\n" + *element.text());
    if (contains(record.definition.customFilterXml, "Script") ||
        contains(record.definition.customFilterXml, "Expression"))
      code.insert("the custom filter " + record.definition.type + ":\n" + record.definition.customFilterXml);
  }
  return code;
}

} // namespace

std::variant<Scene, std::vector<Clash>> mergeInto(const Scene& scene, const Patch& patch) {
  return Merger(scene, patch).merge();
}

Strings codeIn(const Scene& scene, const Scene& known) {
  const std::set<std::string> all = codeOf(scene);
  const std::set<std::string> old = codeOf(known);
  Strings code;
  std::set_difference(all.begin(), all.end(), old.begin(), old.end(), std::back_inserter(code));
  return code;
}

} // namespace pvmcp
