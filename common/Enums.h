#pragma once

#include "common/Containers.h"

#include <string_view>
#include <type_traits>

/// There are two kinds of enum. An id, such as StepId, is a number with a type of its own. Any other enum that is
/// stored or sent has a function `wordsOf(Enum)` beside it, which gives its words in the order of its values.
namespace pvmcp {

template <typename Enum, typename = void>
constexpr bool kHasWords = false;
template <typename Enum>
inline constexpr bool kHasWords<Enum, std::void_t<decltype(wordsOf(std::declval<Enum>()))>> = true;

template <typename Enum, std::enable_if_t<std::is_enum_v<Enum>, int> = 0>
constexpr auto numberOf(Enum id) {
  return static_cast<std::underlying_type_t<Enum>>(id);
}

/// For fmt, which then prints an id as its number.
template <typename Enum, std::enable_if_t<std::is_enum_v<Enum> && !kHasWords<Enum>, int> = 0>
constexpr auto format_as(Enum id) {
  return numberOf(id);
}

template <typename Enum>
std::string wordFor(Enum value) {
  return wordsOf(value).at(static_cast<std::size_t>(value));
}

template <typename Enum>
std::vector<std::string> allWords() {
  const auto words = wordsOf(Enum{});
  return {words.begin(), words.end()};
}

template <typename Enum>
std::optional<Enum> fromWord(std::string_view word) {
  const auto words = wordsOf(Enum{});
  for (std::size_t index = 0; index < words.size(); ++index)
    if (words[index] == word)
      return static_cast<Enum>(index);
  return std::nullopt;
}

} // namespace pvmcp
