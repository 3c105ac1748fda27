#pragma once

#include "common/Json.h"
#include "common/Text.h"

#include <deque>
#include <limits>

namespace pvmcp {

/// One parameter of a command, a tool or the settings.
class Parameter {
public:
  static constexpr std::int64_t kUnbounded = std::numeric_limits<std::int64_t>::max();
  enum Type {
    Text,
    Texts,
    Choice,
    Integer,
    PositiveNumber,
    Flag,
    Object,
    ObjectOfTexts,
    List,
    Numbers,     ///< JSON that is offered as a list of numbers. Any list or object is passed on.
    Number,      ///< A double that may also be 0 or less.
    NameOrIndex, ///< JSON that is offered as a string. A whole number is taken too.
    TextOrScalar ///< JSON that is offered as a string. A number or a flag is taken too.
  };

  Parameter& required();
  /// For an integer; both ends count.
  Parameter& within(std::int64_t least, std::int64_t most = kUnbounded);
  /// For a type that the variable's does not tell.
  Parameter& as(Type type);
  /// Keeps it out of the MCP tool, whose every word costs an agent room.
  Parameter& wireOnly();

  const std::string& name() const { return name_; }
  bool isRequired() const { return isRequired_; }
  bool isWireOnly() const { return isWireOnly_; }
  /// The value that its variable had when it was declared.
  const JsonValue& initialValue() const { return initialValue_; }
  /// What a value must be: "a whole number from 1 to 200".
  std::string expectation() const;
  /// As JSON Schema, with its bounds and its default.
  JsonValue schema() const;

private:
  friend class Parameters;
  bool accepts(const JsonValue& value) const;

  std::string name_;
  const char* description_ = "";
  Type type_ = Type::Text;
  Strings choices_;
  std::int64_t least_ = -kUnbounded;
  std::int64_t most_ = kUnbounded;
  JsonValue initialValue_;
  bool isRequired_ = false;
  bool isWireOnly_ = false;
  std::function<void(const JsonValue&)> assign_;
};

/// Parameters, each tied to a variable. The variable's type is the parameter's, and its value the default.
///
/// It may be a string, Strings (one or several), bool, an integer, a double (above 0), an id, an enum with words,
/// a JSON object or array, a map of strings, or an optional of any of those, which then has no default.
class Parameters {
public:
  template <typename Value>
  Parameter& add(const char* name, Value& variable, const char* description = "") {
    Parameter& parameter = all_.emplace_back();
    parameter.name_ = name;
    parameter.description_ = description;
    tie(parameter, variable);
    return parameter;
  }
  /// For a tool that passes one of a command's parameters on. The command reads it.
  void borrow(const Parameters& from, const std::string& name);

  /// For a parameter that takes one string or several.
  static Strings textsIn(const JsonValue& json);

  /// Sets the variables. Null counts as absent, and other members are ignored.
  /// Throws std::invalid_argument with the parameter's name and what it must be.
  void read(const JsonValue& values) const;
  /// Those of the values that are parameters and not null, for a command that passes them on.
  JsonValue given(const JsonValue& values) const;
  /// Throws std::invalid_argument for a member that is no parameter. `owner` is the command or the tool.
  void refuseUnknown(const JsonValue& values, const std::string& owner, bool isTool = false) const;
  const std::deque<Parameter>& all() const { return all_; }

private:
  template <typename Value>
  static void tie(Parameter& parameter, Value& variable) {
    parameter.initialValue_ = declareType(parameter, variable);
    parameter.assign_ = [&variable](const JsonValue& json) { variable = convert<Value>(json); };
  }

  template <typename Value>
  static void tie(Parameter& parameter, std::optional<Value>& variable) {
    declareType(parameter, Value());
    parameter.assign_ = [&variable](const JsonValue& json) { variable = convert<Value>(json); };
  }

  /// Gives the value as JSON.
  template <typename Value>
  static JsonValue declareType(Parameter& parameter, const Value& value) {
    using Type = Parameter::Type;
    if constexpr (kHasWords<Value>) {
      parameter.type_ = Type::Choice;
      parameter.choices_ = allWords<Value>();
      return wordFor(value);
    } else if constexpr (std::is_enum_v<Value>) {
      static_assert(sizeof(Value) == sizeof(std::int64_t), "an enum that is no id needs wordsOf; see common/Enums.h");
      parameter.within(1).type_ = Type::Integer;
    } else if constexpr (std::is_same_v<Value, bool>) {
      parameter.type_ = Type::Flag;
    } else if constexpr (std::is_integral_v<Value>) {
      parameter.type_ = Type::Integer;
    } else if constexpr (std::is_same_v<Value, double>) {
      parameter.type_ = Type::PositiveNumber;
    } else if constexpr (std::is_same_v<Value, Strings>) {
      parameter.type_ = Type::Texts;
    } else if constexpr (std::is_same_v<Value, JsonValue>) {
      parameter.type_ = value.is_array() ? Type::List : Type::Object;
    } else if constexpr (std::is_same_v<Value, std::map<std::string, std::string>>) {
      parameter.type_ = Type::ObjectOfTexts;
    } else {
      static_assert(std::is_same_v<Value, std::string>, "a parameter cannot have this type");
    }
    return value;
  }

  template <typename Value>
  static Value convert(const JsonValue& json) {
    if constexpr (kHasWords<Value>)
      return fromWord<Value>(json.get<std::string>()).value_or(Value{});
    else if constexpr (std::is_same_v<Value, Strings>)
      return textsIn(json);
    else
      return json.get<Value>();
  }

  std::deque<Parameter> all_;
};

/// Sets the members that a struct's `declare(Parameters&)` names.
template <typename Declaring>
Declaring readParameters(const JsonValue& values) {
  Declaring result;
  Parameters parameters;
  result.declare(parameters);
  parameters.read(values);
  return result;
}

} // namespace pvmcp
