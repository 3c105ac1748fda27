#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

/// The standard containers, and algorithms that take a whole one, as C++20's ranges do. A `test` may be a member.
namespace pvmcp {

using Strings = std::vector<std::string>;

template <typename Items, typename Test>
auto findIf(Items& items, Test test) {
  return std::find_if(std::begin(items), std::end(items), [&](const auto& item) { return std::invoke(test, item); });
}

template <typename Items, typename Test>
bool anyOf(const Items& items, Test test) {
  return findIf(items, test) != std::end(items);
}

template <typename Items, typename Test>
bool allOf(const Items& items, Test test) {
  return !anyOf(items, std::not_fn(test));
}

template <typename Items, typename Item>
bool holds(const Items& items, const Item& item) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

template <typename Items, typename Test>
void eraseIf(Items& items, Test test) {
  const auto passes = [&](const auto& item) { return std::invoke(test, item); };
  items.erase(std::remove_if(items.begin(), items.end(), passes), items.end());
}

/// The items that pass.
template <typename Item, typename Test>
std::vector<Item> filtered(std::vector<Item> items, Test test) {
  eraseIf(items, std::not_fn(test));
  return items;
}

/// What `function` gives for each item.
template <typename Items, typename Function>
auto mapped(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items)
    results.push_back(std::invoke(function, item));
  return results;
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

template <typename Items>
void addOnce(Items& items, const typename Items::value_type& item) {
  if (!holds(items, item))
    items.push_back(item);
}

/// Null if the map has no such entry.
template <typename Map>
const typename Map::mapped_type* findIn(const Map& map, const typename Map::key_type& key) {
  const auto entry = map.find(key);
  return entry == map.end() ? nullptr : &entry->second;
}

} // namespace pvmcp
