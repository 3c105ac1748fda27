#include "scene/Scene.h"

#include "common/Text.h"
#include "scene/RecordJson.h"

namespace pvmcp {
namespace {

std::uint64_t shareOfId(ProxyKey key, const StoredRecord& record) {
  return static_cast<std::uint64_t>(hashOf(fmt::format("{}:{}", key, record.hash())));
}

/// Searching a text for the sign is quicker than parsing it, and slower than asking a record that is parsed.
std::vector<ProxyKey> proxiesWith(const Scene& scene, std::string_view sign, bool (*isMeant)(const ProxyRecord&)) {
  std::vector<ProxyKey> keys;
  for (const auto& [key, record] : scene.records())
    if ((record->hasParsedProxy() || contains(record->text(), sign)) && isMeant(scene.proxy(key)))
      keys.push_back(key);
  return keys;
}

std::string movedPath(const std::string& path, const std::map<std::string, std::string>& moves) {
  // In reverse order, a folder comes after what it holds, so the most specific move wins.
  for (auto move = moves.rbegin(); move != moves.rend(); ++move)
    if (path == move->first || startsWith(path, move->first + "/"))
      return move->second + path.substr(move->first.size());
  return path;
}

} // namespace

StoredRecord::StoredRecord(std::string text, Hash kind) : text_(std::move(text)), hash_(hashOf(text_)), kind_(kind) {}

StoredRecord::StoredRecord(ProxyRecord record) : StoredRecord(dump(record), hashOf(record.definition.type)) {
  proxy_ = std::move(record);
}

StoredRecord::StoredRecord(SessionRecord record) : StoredRecord(dump(record), hashOf("scene")) {
  session_ = std::move(record);
}

const ProxyRecord& StoredRecord::proxy() const {
  if (!proxy_)
    proxy_ = JsonValue::parse(text_).get<ProxyRecord>();
  return *proxy_;
}

const SessionRecord& StoredRecord::session() const {
  if (!session_)
    session_ = JsonValue::parse(text_).get<SessionRecord>();
  return *session_;
}

void Scene::set(ProxyKey key, ProxyRecord record) {
  setStored(key, std::make_shared<const StoredRecord>(std::move(record)));
}

void Scene::setSession(SessionRecord record) {
  setStored(kSessionKey, std::make_shared<const StoredRecord>(std::move(record)));
}

void Scene::setStored(ProxyKey key, RecordPtr record) {
  if (const auto old = records_.find(key); old != records_.end()) {
    sum_ -= shareOfId(key, *old->second);
    records_.erase(old);
  }
  if (record) {
    sum_ += shareOfId(key, *record);
    records_.emplace(key, std::move(record));
  }
}

RecordPtr Scene::stored(ProxyKey key) const {
  const RecordPtr* record = findIn(records_, key);
  return record ? *record : nullptr;
}

const ProxyRecord& Scene::proxy(ProxyKey key) const {
  static const ProxyRecord blank;
  return has(key) ? records_.at(key)->proxy() : blank;
}

const SessionRecord& Scene::session() const {
  static const SessionRecord blank;
  const RecordPtr* record = findIn(records_, kSessionKey);
  return record ? (*record)->session() : blank;
}

std::vector<ProxyKey> Scene::proxies() const {
  std::vector<ProxyKey> keys;
  for (const auto& [key, record] : records_)
    if (key != kSessionKey)
      keys.push_back(key);
  return keys;
}

std::vector<ProxyKey> Scene::unapplied() const {
  return proxiesWith(*this, kSignOfUnapplied, [](const ProxyRecord& one) { return one.applied == Applied::NotYet; });
}

std::vector<ProxyKey> Scene::readers() const {
  return proxiesWith(*this, kSignOfFiles, [](const ProxyRecord& one) { return !one.files.empty(); });
}

std::vector<ProxyKey> Scene::fromPluginsAndCustomFilters() const {
  return proxiesWith(*this, kSignOfOrigin, [](const ProxyRecord& one) {
    return !one.definition.plugin.empty() || !one.definition.customFilterXml.empty();
  });
}

std::vector<ProxyKey> differingKeys(const Scene& a, const Scene& b) {
  const auto isBefore = [](const auto& x, const auto& y) {
    return std::pair(x.first, x.second->hash()) < std::pair(y.first, y.second->hash());
  };
  std::map<ProxyKey, RecordPtr> differing;
  if (a.id() != b.id())
    std::set_symmetric_difference(a.records().begin(), a.records().end(), b.records().begin(), b.records().end(),
                                  std::inserter(differing, differing.end()), isBefore);
  std::vector<ProxyKey> found;
  found.reserve(differing.size());
  for (const auto& [key, record] : differing)
    found.push_back(key);
  return found;
}

std::vector<ProxyKey> dependencyOrder(const Scene& scene, const std::vector<ProxyKey>& proxies) {
  std::vector<ProxyKey> order;
  std::set<ProxyKey> waiting(proxies.begin(), proxies.end());
  const std::function<void(ProxyKey)> visit = [&](ProxyKey key) {
    if (waiting.erase(key) == 0)
      return;
    for (const ProxyKey reference : scene.proxy(key).references())
      if (!keys::isFixed(reference))
        visit(reference);
    order.push_back(key);
  };
  // Colors follow the palette, so it leads. Time acts on everything, so it comes last.
  visit(keys::kPalette);
  for (const ProxyKey key : proxies)
    if (!keys::isFixed(key))
      visit(key);
  for (const ProxyKey key : proxies)
    visit(key);
  return order;
}

bool isInUse(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  return record.kind() != ProxyKind::Helper || scene.proxy(record.names[0].owner).target(record.name()).key == key;
}

std::vector<ProxyKey> displaysColoredThrough(const Scene& scene, ProxyKey view, ProxyKey map) {
  std::vector<ProxyKey> displays;
  for (const Reference& held : scene.proxy(view).targets("Representations"))
    if (const ProxyRecord& display = scene.proxy(held.key);
        display.isOn("Visibility") && display.target("LookupTable").key == map && !display.coloredBy().empty())
      displays.push_back(held.key);
  return displays;
}

FileStamps filesOf(const Scene& scene) {
  FileStamps files;
  for (const ProxyKey key : scene.readers())
    files.insert(scene.proxy(key).files.begin(), scene.proxy(key).files.end());
  return files;
}

ScenePtr relocated(const Scene& scene, const std::map<std::string, std::string>& moves) {
  auto result = std::make_shared<Scene>(scene);
  for (const ProxyKey key : scene.readers()) {
    ProxyRecord reader = scene.proxy(key);
    const FileStamps files = std::exchange(reader.files, {});
    for (const auto& [path, stamp] : files)
      reader.files[movedPath(path, moves)] = stamp;
    for (auto& [name, property] : reader.properties)
      for (Element& element : property.values)
        if (element.text() && files.count(*element.text()) != 0)
          element.value = movedPath(*element.text(), moves);
    result->set(key, std::move(reader));
  }
  return result;
}

} // namespace pvmcp
