#include "bridge/wire/Parameters.h"

#include <cmath>
#include <stdexcept>

namespace pvmcp {

Parameter& Parameter::required() {
  isRequired_ = true;
  return *this;
}

Parameter& Parameter::within(std::int64_t least, std::int64_t most) {
  least_ = least;
  most_ = most;
  return *this;
}

Parameter& Parameter::as(Type type) {
  type_ = type;
  return *this;
}

Parameter& Parameter::wireOnly() {
  isWireOnly_ = true;
  return *this;
}

bool Parameter::accepts(const JsonValue& value) const {
  constexpr double kLargestExact = 9e15;
  const double number = value.is_number() ? value.get<double>() : NAN;
  const auto holdsTexts = [&] { return allOf(value, &JsonValue::is_string); };
  switch (type_) {
  case Type::Text:
    return value.is_string();
  case Type::Texts:
    return value.is_string() || (value.is_array() && !value.empty() && holdsTexts());
  case Type::Choice:
    return value.is_string() && holds(choices_, value.get<std::string>());
  case Type::Integer:
    return number == std::floor(number) && std::abs(number) <= kLargestExact && number >= static_cast<double>(least_) &&
           number <= static_cast<double>(most_);
  case Type::PositiveNumber:
    return number > 0;
  case Type::Flag:
    return value.is_boolean();
  case Type::Object:
    return value.is_object();
  case Type::ObjectOfTexts:
    return value.is_object() && holdsTexts();
  case Type::List:
    return value.is_array();
  case Type::Numbers:
    return value.is_structured();
  case Type::Number:
    return value.is_number();
  case Type::TextOrScalar:
    return value.is_primitive() && !value.is_null();
  case Type::NameOrIndex:
    return value.is_string() || (number == std::floor(number) && number >= -1);
  }
  return false;
}

std::string Parameter::expectation() const {
  constexpr std::array kinds{"a string",
                             "a string or a list of strings",
                             "one of ",
                             "a whole number",
                             "a number above 0",
                             "true or false",
                             "an object",
                             "an object of strings",
                             "a list",
                             "a list of numbers",
                             "a number",
                             "a name, or a whole number from -1 up",
                             "a string or a number"};
  std::string kind = kinds.at(static_cast<std::size_t>(type_)) + join(choices_, ", ");
  if (least_ == -kUnbounded)
    return kind;
  return fmt::format("{} from {} {}", kind, least_, most_ == kUnbounded ? "up" : fmt::format("to {}", most_));
}

JsonValue Parameter::schema() const {
  // Some hosts take no alternatives in a schema, so several strings are offered as one.
  constexpr std::array types{"string", "string", "string", "integer", "number", "boolean", "object",
                             "object", "array",  "array",  "number",  "string", "string"};
  JsonValue schema{{"type", types.at(static_cast<std::size_t>(type_))}};
  setIfAny(schema, "description", description_);
  setIfAny(schema, "enum", choices_);
  if (most_ < std::numeric_limits<int>::max()) // That a count or an id is positive goes without saying.
    schema.update({{"minimum", least_}, {"maximum", most_}});
  if (type_ == Type::Numbers || type_ == Type::List)
    schema["items"] = type_ == Type::List ? JsonValue::object() : JsonValue{{"type", "number"}};

  if (!isRequired_ && accepts(initialValue_) && initialValue_ != false) // Else it stands for "not given".
    setIfAny(schema, "default", initialValue_);
  return schema;
}

Strings Parameters::textsIn(const JsonValue& json) {
  if (!json.is_string())
    return json;
  // A model that has been offered a string writes its list into one.
  const JsonValue inner = JsonValue::parse(json.get<std::string>(), nullptr, false);
  const bool isList = inner.is_array() && !inner.empty() && allOf(inner, &JsonValue::is_string);
  return isList ? inner.get<Strings>() : Strings{json.get<std::string>()};
}

void Parameters::borrow(const Parameters& from, const std::string& name) {
  const auto lent = findIf(from.all_, [&](const auto& p) { return p.name_ == name; });
  if (lent == from.all_.end())
    throw std::logic_error("the command has no parameter " + name);
  all_.emplace_back(*lent).assign_ = nullptr;
}

JsonValue Parameters::given(const JsonValue& values) const {
  JsonValue found = JsonValue::object();
  for (const Parameter& parameter : all_)
    if (const JsonValue& value = member(values, parameter.name_); !value.is_null())
      found[parameter.name_] = value;
  return found;
}

void Parameters::refuseUnknown(const JsonValue& values, const std::string& owner, bool isTool) const {
  Strings known;
  for (const Parameter& parameter : all_)
    if (!isTool || !parameter.isWireOnly_)
      known.push_back(parameter.name_);
  for (const auto& [name, value] : values.items())
    if (!holds(known, name))
      throw std::invalid_argument(fmt::format("{} has no argument '{}'; it takes: {}", owner, shortened(name, 60),
                                              known.empty() ? "none" : join(known, ", ")));
}

void Parameters::read(const JsonValue& values) const {
  for (const Parameter& parameter : all_) {
    const JsonValue& value = member(values, parameter.name_);
    if (!parameter.assign_)
      continue;
    if (parameter.accepts(value))
      parameter.assign_(value);
    else if (!value.is_null() || parameter.isRequired_)
      throw std::invalid_argument(
          fmt::format("'{}' must be {}, {}", parameter.name_, parameter.expectation(),
                      value.is_null() ? "and is missing" : "not " + shortened(dump(value), 60)));
  }
}

} // namespace pvmcp
