#include "scene/Patch.h"

#include "common/Text.h"

namespace pvmcp {
namespace {

template <typename Record>
bool haveEqualParts(const Record& a, const Record& b) {
  bool areEqual = true;
  forEachDifferingPart(a, b, [&](const auto&, const auto&) { areEqual = false; });
  return areEqual;
}

/// Makes a patch's edits to one record of a third scene.
class RecordMerge {
public:
  RecordMerge(ProxyKey key, std::vector<Conflict>& conflicts) : key_(key), conflicts_(conflicts) {}

  template <typename Record>
  Record merged(const Record& before, const Record& after, Record ours) {
    std::apply([&](auto... part) { (merge(before.*part, after.*part, ours.*part), ...); }, Record::parts());
    return ours;
  }

private:
  template <typename Part>
  void merge(const Part& before, const Part& after, Part& ours) {
    if (ours == before)
      ours = after;
    else if (!(before == after || ours == after))
      conflicts_.push_back({Conflict::Cause::ChangedSince, key_});
  }

  template <typename Name, typename Entry>
  void merge(const std::map<Name, Entry>& before, const std::map<Name, Entry>& after, std::map<Name, Entry>& ours) {
    const auto areEqual = [](const Entry* a, const Entry* b) { return a && b ? *a == *b : a == b; };
    for (const auto& edit : editsBetween(before, after)) {
      const Entry* own = findIn(ours, edit.name);
      if (!areEqual(own, edit.before) && !areEqual(own, edit.after))
        conflicts_.push_back({Conflict::Cause::ChangedSince, key_, fmt::to_string(edit.name)});
      else if (edit.after)
        ours.insert_or_assign(edit.name, *edit.after);
      else
        ours.erase(edit.name);
    }
  }

  ProxyKey key_;
  std::vector<Conflict>& conflicts_;
};

void findDanglingReferences(const Scene& scene, std::vector<Conflict>& conflicts) {
  const auto check = [&](ProxyKey holder, const std::vector<ProxyKey>& references) {
    for (const ProxyKey reference : references)
      if (!scene.has(reference))
        conflicts.push_back({Conflict::Cause::Dangling, holder, "", reference});
  };
  check(ProxyKey::None, scene.session().references());
  for (const ProxyKey key : scene.proxies()) {
    check(key, scene.proxy(key).references());
    check(key, scene.proxy(key).owners());
  }
}

std::vector<ProxyKey> registeredViews(const Scene& scene) {
  std::vector<ProxyKey> views;
  for (const ProxyKey key : scene.proxies())
    if (const ProxyNames& names = scene.proxy(key).names;
        anyOf(names, [](const ProxyName& name) { return kindOfGroup(name.group) == ProxyKind::View; }))
      views.push_back(key);
  return views;
}

} // namespace

Patch::Patch(const Scene& before, const Scene& after)
    : before_(&before), after_(&after), proxies_(differingKeys(before, after)) {
  proxies_.erase(std::remove(proxies_.begin(), proxies_.end(), Scene::kSessionKey), proxies_.end());
}

std::vector<ProxyKey> Patch::updateOrder() const {
  std::vector<ProxyKey> keys = filtered(proxies_, [&](ProxyKey key) { return !removes(key); });
  return dependencyOrder(*after_, keys);
}

std::vector<ProxyKey> Patch::removalOrder() const {
  std::vector<ProxyKey> keys = filtered(proxies_, [&](ProxyKey key) { return removes(key); });
  keys = dependencyOrder(*before_, keys);
  return {keys.rbegin(), keys.rend()};
}

std::variant<Scene, std::vector<Conflict>> Patch::applyTo(const Scene& scene) const {
  Scene result = scene;
  std::vector<Conflict> conflicts;
  for (const ProxyKey key : proxies_) {
    const auto isAsIn = [&](const Scene& other) {
      return scene.has(key) == other.has(key) && haveEqualParts(scene.proxy(key), other.proxy(key));
    };
    if (isAsIn(*before_) || isAsIn(*after_))
      result.setStored(key, after_->stored(key));
    else if (adds(key) || removes(key) || !scene.has(key))
      conflicts.push_back({Conflict::Cause::ChangedSince, key});
    else
      result.set(key, RecordMerge(key, conflicts).merged(before_->proxy(key), after_->proxy(key), scene.proxy(key)));
  }
  SessionRecord session =
      RecordMerge(ProxyKey::None, conflicts).merged(before_->session(), after_->session(), scene.session());
  session.views = registeredViews(result);
  if (session.paraview.empty())
    session.paraview = after_->session().paraview;
  result.setSession(std::move(session));
  findDanglingReferences(result, conflicts);
  if (!conflicts.empty())
    return conflicts;
  return result;
}

} // namespace pvmcp
