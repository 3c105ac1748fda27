#pragma once

#include "common/Json.h"

#include <optional>

/// A struct that names its members once is written to JSON and read from it:
///
///     template <typename Self, typename Visit>
///     static void fields(Self& self, Visit visit) { visit("path", self.path, kAlways); visit("kept", self.isKept); }
///
/// A member that is empty, zero or false is left out, unless `kAlways`. One that is missing keeps its default.
namespace pvmcp {

constexpr bool kAlways = true;

namespace json_fields {

struct Ignore {
  template <typename... Arguments>
  void operator()(Arguments&&...) const {}
};

template <typename Struct>
using IfHasFields = decltype(Struct::fields(std::declval<Struct&>(), Ignore()));

template <typename Value>
void write(JsonValue& object, const char* name, const Value& value, bool isAlwaysWritten) {
  JsonValue json = value;
  if (isAlwaysWritten || !(json.empty() || json == "" || json == false || json == 0))
    object[name] = std::move(json);
}

template <typename Value>
void write(JsonValue& object, const char* name, const std::optional<Value>& value, bool) {
  if (value)
    object[name] = *value;
}

template <typename Value>
void read(const JsonValue& json, Value& value) {
  value = json.get<Value>();
}

template <typename Value>
void read(const JsonValue& json, std::optional<Value>& value) {
  value = json.get<Value>();
}

} // namespace json_fields

/// Adds to what the object has.
template <typename Struct>
void writeFields(JsonValue& object, const Struct& value) {
  Struct::fields(value, [&](const char* name, const auto& field, bool isAlwaysWritten = false) {
    json_fields::write(object, name, field, isAlwaysWritten);
  });
}

template <typename Struct, typename = json_fields::IfHasFields<Struct>>
void to_json(JsonValue& json, const Struct& value) {
  writeFields(json = JsonValue::object(), value);
}

template <typename Struct, typename = json_fields::IfHasFields<Struct>>
void from_json(const JsonValue& json, Struct& value) {
  Struct::fields(value, [&](const char* name, auto& field, bool = false) {
    if (const JsonValue& found = member(json, name); !found.is_null())
      json_fields::read(found, field);
  });
}

} // namespace pvmcp
