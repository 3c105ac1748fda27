#pragma once

#include "common/Enums.h"

#include <cstdint>
#include <tuple>
#include <variant>

namespace pvmcp {

/// Names a proxy for good: one that a restore makes again gets its old key, unlike ParaView's ids.
enum class ProxyKey : std::int64_t { None };

/// The proxies that exist exactly once, such as the time keeper, have fixed keys.
namespace keys {
constexpr ProxyKey kPalette{1};
constexpr ProxyKey kMaterials{2};
constexpr ProxyKey kTimeKeeper{3};
constexpr ProxyKey kTimeTrack{4};
constexpr ProxyKey kAnimation{5};
constexpr bool isFixed(ProxyKey key) {
  return key <= kAnimation;
}
} // namespace keys

/// The structs of a record are equal if what their `tied()` gives is.
template <typename Struct>
auto operator==(const Struct& a, const Struct& b) -> decltype(a.tied(), true) {
  return a.tied() == b.tied();
}
template <typename Struct>
auto operator!=(const Struct& a, const Struct& b) -> decltype(a.tied(), true) {
  return !(a == b);
}

/// To an output of a proxy, or to nothing.
struct Reference {
  ProxyKey key = ProxyKey::None;
  unsigned port = 0;

  explicit operator bool() const { return key != ProxyKey::None; }
  auto tied() const { return std::tie(key, port); }
};

/// One element of a property. A number that is not finite is the text "nan", "inf" or "-inf", and so equals itself.
struct Element {
  std::variant<std::int64_t, double, std::string, Reference> value;

  /// Each gives null if it holds something else.
  const std::string* text() const { return std::get_if<std::string>(&value); }
  const Reference* reference() const { return std::get_if<Reference>(&value); }
  auto tied() const { return std::tie(value); }
};
using Values = std::vector<Element>;

inline bool isColor(const Values& values) {
  return values.size() == 3 && std::holds_alternative<double>(values[0].value);
}

} // namespace pvmcp
