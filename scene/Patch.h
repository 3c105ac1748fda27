#pragma once

#include "scene/Scene.h"

namespace pvmcp {

/// Calls `visit(before, after)` for each part in which two records differ.
template <typename Record, typename Visitor>
void forEachDifferingPart(const Record& before, const Record& after, Visitor&& visit) {
  std::apply([&](auto... part) { ((before.*part == after.*part ? void() : visit(before.*part, after.*part)), ...); },
             Record::parts());
}

/// An entry in which two maps differ: a property, a link, an annotation. It is null on the side that lacks it.
template <typename Map>
struct EntryEdit {
  typename Map::key_type name;
  const typename Map::mapped_type* before;
  const typename Map::mapped_type* after;
};

template <typename Map>
std::vector<EntryEdit<Map>> editsBetween(const Map& before, const Map& after) {
  std::vector<EntryEdit<Map>> edits;
  for (const auto& [name, value] : after)
    if (const auto* old = findIn(before, name); !old || !(*old == value))
      edits.push_back({name, old, &value});
  for (const auto& [name, value] : before)
    if (after.count(name) == 0)
      edits.push_back({name, &value, nullptr});
  return edits;
}

/// Why a patch does not fit a scene.
struct Conflict {
  enum class Cause {
    ChangedSince, ///< The scene has a third value there, or has lost or gained the proxy.
    Dangling,     ///< It would refer to a proxy that the result lacks.
  };
  Cause cause;
  ProxyKey proxy;                    ///< None for the links and the active objects.
  std::string entry;                 ///< The property, link or the like, where the part has entries.
  ProxyKey missing = ProxyKey::None; ///< For `Dangling`.
};

/// The difference between two scenes, down to single properties. Changes in words, verification, rebuilding and
/// the exports all derive from it.
class Patch {
public:
  /// The scenes must outlive the patch. Making one parses no record.
  Patch(const Scene& before, const Scene& after);

  const Scene& before() const { return *before_; }
  const Scene& after() const { return *after_; }
  Patch inverse() const { return {*after_, *before_}; }

  /// Those that arrive, leave or change.
  const std::vector<ProxyKey>& proxies() const { return proxies_; }
  bool adds(ProxyKey key) const { return !before_->has(key) && after_->has(key); }
  bool removes(ProxyKey key) const { return before_->has(key) && !after_->has(key); }
  /// Those that arrive or change, each after what it needs; and those that leave, each before what it needs.
  std::vector<ProxyKey> updateOrder() const;
  std::vector<ProxyKey> removalOrder() const;

  /// Call the visitor's overload for each part that differs. A proxy that arrives is compared with a blank one.
  template <typename Visitor>
  void visitProxy(ProxyKey key, Visitor&& visitor) const {
    forEachDifferingPart(before_->proxy(key), after_->proxy(key), visitor);
  }
  template <typename Visitor>
  void visitSession(Visitor&& visitor) const {
    forEachDifferingPart(before_->session(), after_->session(), visitor);
  }

  /// The same edits, made to any scene: a three-way merge. The result refers to no proxy that it lacks.
  std::variant<Scene, std::vector<Conflict>> applyTo(const Scene& scene) const;

private:
  const Scene* before_;
  const Scene* after_;
  std::vector<ProxyKey> proxies_;
};

} // namespace pvmcp
