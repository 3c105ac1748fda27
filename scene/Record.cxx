#include "scene/Record.h"

namespace pvmcp {
namespace {

const ProxyName& firstOf(const ProxyNames& names) {
  static const ProxyName none;
  return names.empty() ? none : names.front();
}

void addKey(std::vector<ProxyKey>& keys, const Reference& reference) {
  if (reference)
    keys.push_back(reference.key);
}

} // namespace

std::pair<std::string, std::string> ProxyName::registration(const std::string& ownerId) const {
  if (kindOfGroup(group) == ProxyKind::Helper)
    return {"pq_helper_proxies." + ownerId, name};
  return {group, owner == ProxyKey::None ? name : "Separate_" + ownerId + "_" + name};
}

const std::string& ProxyRecord::group() const {
  return firstOf(names).group;
}

const std::string& ProxyRecord::name() const {
  return firstOf(names).name;
}

const Values& ProxyRecord::values(const std::string& property) const {
  static const Values none;
  const Property* found = findIn(properties, property);
  return found ? found->values : none;
}

std::string ProxyRecord::coloredBy() const {
  const Values& array = values("ColorArrayName");
  return array.empty() || !array.back().text() ? "" : *array.back().text();
}

Reference ProxyRecord::target(const std::string& property) const {
  const Values& elements = values(property);
  return !elements.empty() && elements[0].reference() ? *elements[0].reference() : Reference();
}

std::vector<Reference> ProxyRecord::targets(const std::string& property) const {
  std::vector<Reference> found;
  for (const Element& element : values(property))
    if (const Reference* reference = element.reference())
      found.push_back(*reference);
  return found;
}

std::vector<ProxyKey> ProxyRecord::references() const {
  std::vector<ProxyKey> keys;
  for (const auto& entry : properties)
    for (const Reference& choice : entry.second.choices.proxies)
      addKey(keys, choice);
  for (const auto& entry : properties)
    for (const Element& element : entry.second.values)
      if (const Reference* reference = element.reference())
        addKey(keys, *reference);
  for (const auto& entry : selections)
    addKey(keys, entry.second);
  for (const LayoutCell& cell : layout.cells)
    addKey(keys, cell.view);
  return keys;
}

std::vector<ProxyKey> ProxyRecord::owners() const {
  std::vector<ProxyKey> keys;
  for (const ProxyName& entry : names)
    addKey(keys, {entry.owner});
  return keys;
}

void ProxyRecord::replaceKeys(const std::function<ProxyKey(ProxyKey)>& replacement) {
  for (auto& [name, property] : properties) {
    for (Element& element : property.values)
      if (auto* reference = std::get_if<Reference>(&element.value))
        reference->key = replacement(reference->key);
    for (Reference& choice : property.choices.proxies)
      choice.key = replacement(choice.key);
  }
  for (auto& [port, selection] : selections)
    selection.key = replacement(selection.key);
  for (LayoutCell& cell : layout.cells)
    cell.view.key = replacement(cell.view.key);
  for (ProxyName& entry : names)
    entry.owner = replacement(entry.owner);
}

void ProxyRecord::dropReferences(const std::function<bool(ProxyKey)>& isGone) {
  for (auto& entry : properties) {
    eraseIf(entry.second.values, [&](const Element& e) { return e.reference() && isGone(e.reference()->key); });
    eraseIf(entry.second.choices.proxies, [&](const Reference& choice) { return isGone(choice.key); });
    if (entry.second.choices.proxies.empty())
      entry.second.choices = {};
  }
  for (auto entry = selections.begin(); entry != selections.end();)
    entry = isGone(entry->second.key) ? selections.erase(entry) : std::next(entry);
  for (LayoutCell& cell : layout.cells)
    cell.view = isGone(cell.view.key) ? Reference() : cell.view;
}

std::vector<ProxyKey> SessionRecord::references() const {
  std::vector<ProxyKey> keys;
  for (const auto& entry : links)
    for (const LinkEnd& end : entry.second.ends)
      addKey(keys, end.proxy);
  for (const auto& entry : active) {
    addKey(keys, entry.second.current);
    for (const Reference& selected : entry.second.selected)
      addKey(keys, selected);
  }
  return keys;
}

void SessionRecord::dropReferences(const std::function<bool(ProxyKey)>& isGone) {
  for (auto& entry : links)
    eraseIf(entry.second.ends, [&](const LinkEnd& end) { return isGone(end.proxy.key); });
  for (auto& [model, object] : active) {
    object.current = isGone(object.current.key) ? Reference() : object.current;
    eraseIf(object.selected, [&](const Reference& selected) { return isGone(selected.key); });
  }
  eraseIf(views, isGone);
}

} // namespace pvmcp
