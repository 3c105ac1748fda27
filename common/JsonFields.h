#pragma once

#include "common/Json.h"
#include "common/Text.h"

/// A struct that names its members once is written to JSON, read from it, and listed in the docs:
///
///     template <typename Self, typename Visit>
///     static void fields(Self& self, Visit visit) { visit("path", self.path, kAlways); visit("kept", self.isKept); }
///
/// A member that is empty, zero or false is left out. One that is missing keeps its default.
namespace pvmcp {

enum class WhenEmpty { LeaveOut, Write, WriteNull };
constexpr WhenEmpty kAlways = WhenEmpty::Write;
constexpr WhenEmpty kOrNull = WhenEmpty::WriteNull;

/// In the place of a name, for a struct whose fields stand among those of its holder.
struct Inline {};
constexpr Inline kInline;

/// In the place of a name, for a JSON object that was made elsewhere and whose members stand among the holder's fields.
struct Members {
  const char* names; ///< All that it may have, with spaces between.
};

/// For the docs.
struct Field {
  std::string name;
  std::vector<Field> parts; ///< Of a struct, or of the structs in a list.
};

namespace json_fields {

struct Ignore {
  template <typename... Arguments>
  void operator()(Arguments&&...) const {}
};

template <typename Struct>
using IfHasFields = decltype(Struct::fields(std::declval<Struct&>(), Ignore()));

struct Writer {
  JsonValue& object;

  template <typename Value>
  void operator()(const char* name, const Value& value, WhenEmpty whenEmpty = WhenEmpty::LeaveOut) const {
    if constexpr (kHasWords<Value>)
      object[name] = wordFor(value);
    else if (JsonValue json = value;
             whenEmpty == kAlways || !(json.empty() || json == "" || json == false || json == 0))
      object[name] = std::move(json);
    else if (whenEmpty == kOrNull)
      object[name] = nullptr;
  }
  template <typename Value>
  void operator()(const char* name, const std::optional<Value>& value, WhenEmpty whenEmpty = {}) const {
    if (value || whenEmpty == kOrNull)
      object[name] = value ? JsonValue(*value) : JsonValue();
  }
  template <typename Struct>
  void operator()(Inline, const Struct& part) const {
    Struct::fields(part, *this);
  }
  template <typename Struct>
  void operator()(Inline, const std::optional<Struct>& part) const {
    if (part)
      Struct::fields(*part, *this);
  }
  void operator()(Members members, const JsonValue& given) const {
    const Strings names = split(members.names, ' ');
    for (const auto& [name, value] : given.items()) {
      if (!holds(names, name))
        throw std::logic_error("the result does not declare its field " + name);
      object[name] = value;
    }
  }
};

struct Reader {
  const JsonValue& object;

  template <typename Value>
  void operator()(const char* name, Value& value, WhenEmpty = {}) const {
    const JsonValue& found = member(object, name);
    if constexpr (kHasWords<Value>)
      value = fromWord<Value>(textOf(object, name)).value_or(value);
    else if (!found.is_null())
      value = found.get<Value>();
  }
  template <typename Value>
  void operator()(const char* name, std::optional<Value>& value, WhenEmpty = {}) const {
    if (!member(object, name).is_null())
      (*this)(name, value.emplace());
  }
  template <typename Struct>
  void operator()(Inline, Struct& part) const {
    Struct::fields(part, *this);
  }
  template <typename Struct>
  void operator()(Inline, std::optional<Struct>& part) const {
    Struct::fields(part.emplace(), *this);
  }
  void operator()(Members members, JsonValue& taken) const {
    for (const std::string& name : split(members.names, ' '))
      if (object.contains(name))
        taken[name] = object[name];
  }
};

struct Lister {
  std::vector<Field>& found;

  template <typename Value>
  void operator()(const char* name, const Value& value, WhenEmpty = {}) const {
    if (!anyOf(found, [&](const Field& field) { return field.name == name; }))
      Lister{found.emplace_back(Field{name}).parts}.addFieldsOf(&value);
  }
  template <typename Struct>
  void operator()(Inline, const Struct& part) const {
    addFieldsOf(&part);
  }
  void operator()(Members members, const JsonValue&) const {
    for (const std::string& name : split(members.names, ' '))
      found.push_back({name});
  }

  template <typename Struct, typename = IfHasFields<Struct>>
  void addFieldsOf(const Struct*) const {
    const Struct blank{};
    Struct::fields(blank, *this);
  }
  template <typename Value>
  void addFieldsOf(const std::optional<Value>*) const {
    addFieldsOf(static_cast<const Value*>(nullptr));
  }
  template <typename Value>
  void addFieldsOf(const std::vector<Value>*) const {
    addFieldsOf(static_cast<const Value*>(nullptr));
  }
  void addFieldsOf(const void*) const {}
};

} // namespace json_fields

/// Adds to what the object has.
template <typename Struct>
void writeFields(JsonValue& object, const Struct& value) {
  Struct::fields(value, json_fields::Writer{object});
}

template <typename Struct>
std::vector<Field> fieldsOf() {
  std::vector<Field> fields;
  json_fields::Lister{fields}.addFieldsOf(static_cast<const Struct*>(nullptr));
  return fields;
}

} // namespace pvmcp

/// Unlike to_json and from_json, this is also found for a struct in an unnamed namespace.
template <typename Struct>
struct nlohmann::adl_serializer<Struct, pvmcp::json_fields::IfHasFields<Struct>> {
  static void to_json(pvmcp::JsonValue& json, const Struct& value) {
    pvmcp::writeFields(json = pvmcp::JsonValue::object(), value);
  }
  static void from_json(const pvmcp::JsonValue& json, Struct& value) {
    Struct::fields(value, pvmcp::json_fields::Reader{json});
  }
};
