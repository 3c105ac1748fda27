#include "history/State.h"

#include "common/Text.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

namespace pvmcp {
namespace {

std::uint64_t shareOfId(Key key, const Record& record) {
  return static_cast<std::uint64_t>(hashOf(std::to_string(key) + ":" + std::to_string(record.hash)));
}

void collectReferences(const Json& value, std::vector<Key>& found) {
  if (const Json& key = member(value, "ref"); key.is_number())
    found.push_back(key);
  else if (value.is_structured())
    for (const Json& part : value)
      collectReferences(part, found);
}

bool mayNameFiles(const Record& record) {
  return contains(record.text, "\"files\":{");
}

std::string movedPath(const std::string& path, const std::map<std::string, std::string>& moves) {
  // In reverse order, a folder comes after what it holds, so the most specific move wins.
  for (auto move = moves.rbegin(); move != moves.rend(); ++move)
    if (path == move->first || startsWith(path, move->first + "/"))
      return move->second + path.substr(move->first.size());
  return path;
}

} // namespace

RecordPtr makeRecord(const Json& record) {
  std::string text = dump(record);
  const Hash hash = hashOf(text);
  return std::make_shared<const Record>(Record{hash, hashOf(textOf(record, "type")), std::move(text)});
}

std::vector<Key> referencesOf(const Json& record) {
  std::vector<Key> found;
  for (const char* part : {"choices", "props", "selections", "cells", "links", "ActiveSources", "ActiveView"})
    collectReferences(member(record, part), found);
  return found;
}

std::vector<Key> dependencyOrder(const std::map<Key, Json>& records) {
  std::vector<Key> order;
  std::set<Key> seen;
  const std::function<void(Key)> visit = [&](Key key) {
    const auto record = records.find(key);
    if (record == records.end() || !seen.insert(key).second)
      return;
    for (const Key reference : referencesOf(record->second))
      if (!keys::isFixed(reference))
        visit(reference);
    order.push_back(key);
  };
  // Colours follow the palette, so it leads. Time acts on everything, so it comes last.
  visit(keys::kPalette);
  for (const auto& [key, record] : records)
    if (!keys::isFixed(key))
      visit(key);
  for (const auto& [key, record] : records)
    visit(key);
  return order;
}

Registration registrationOf(const Json& entry, const std::string& ownerId) {
  if (entry["group"] == "helpers")
    return {"pq_helper_proxies." + ownerId, entry["name"]};
  return {entry["group"], (entry.contains("owner") ? "Separate_" + ownerId + "_" : "") + textOf(entry, "name")};
}

void State::set(Key key, RecordPtr record) {
  if (const auto old = records_.find(key); old != records_.end()) {
    sum_ -= shareOfId(key, *old->second);
    records_.erase(old);
  }
  if (record) {
    sum_ += shareOfId(key, *record);
    records_.emplace(key, std::move(record));
  }
}

RecordPtr State::find(Key key) const {
  const auto found = records_.find(key);
  return found == records_.end() ? nullptr : found->second;
}

Json State::json(Key key) const {
  const RecordPtr record = find(key);
  return record ? record->json() : Json();
}

std::string State::script() const {
  return records_.size() == 1 ? textOf(json(keys::kScene), "script") : "";
}

StatePtr makeScriptState(const std::string& script) {
  auto state = std::make_shared<State>();
  state->set(keys::kScene, makeRecord({{"type", "smstate"}, {"script", script}}));
  return state;
}

std::vector<Key> differingKeys(const State& a, const State& b) {
  std::vector<Key> found;
  if (a.id() == b.id())
    return found;
  auto left = a.records().begin();
  auto right = b.records().begin();
  while (left != a.records().end() || right != b.records().end()) {
    if (right == b.records().end() || (left != a.records().end() && left->first < right->first)) {
      found.push_back((left++)->first);
    } else if (left == a.records().end() || right->first < left->first) {
      found.push_back((right++)->first);
    } else {
      if (left->second->hash != right->second->hash)
        found.push_back(left->first);
      ++left;
      ++right;
    }
  }
  return found;
}

std::vector<Key> keysWithFiles(const State& state) {
  std::vector<Key> keys;
  for (const auto& [key, record] : state.records())
    if (mayNameFiles(*record))
      keys.push_back(key);
  return keys;
}

Json filesOf(const State& state) {
  Json files = Json::object();
  for (const auto& [key, record] : state.records())
    if (mayNameFiles(*record))
      files.update(record->json().value("files", Json::object()));
  return files;
}

StatePtr relocated(const State& state, const std::map<std::string, std::string>& moves) {
  auto result = std::make_shared<State>(state);
  for (const auto& [key, stored] : state.records()) {
    if (!mayNameFiles(*stored))
      continue;
    Json record = stored->json();
    const Json files = std::exchange(record["files"], Json::object());
    for (const auto& [path, stamp] : files.items())
      record["files"][movedPath(path, moves)] = stamp;
    for (Json& values : record["props"])
      for (Json& value : values)
        if (value.is_string() && files.contains(value.get<std::string>()))
          value = movedPath(value, moves);
    result->set(key, makeRecord(record));
  }
  return result;
}

} // namespace pvmcp
