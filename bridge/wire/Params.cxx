#include "bridge/wire/Params.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace pvmcp {

void Params::refuse(const std::string& name, const std::string& expected) const {
  throw std::invalid_argument("'" + name + "' must be " + expected +
                              (has(name) ? ", not " + shortened(dump(values_[name]), 60) : ", and is missing"));
}

std::string Params::text(const std::string& name, const std::optional<std::string>& fallback) const {
  if (!has(name) && fallback)
    return *fallback;
  if (!member(values_, name).is_string())
    refuse(name, "a string");
  return values_[name];
}

std::string Params::choice(const std::string& name, const Strings& choices) const {
  if (!has(name))
    return choices.front();
  if (std::count(choices.begin(), choices.end(), textOf(values_, name)) == 0)
    refuse(name, "one of " + join(choices, ", "));
  return values_[name];
}

std::int64_t Params::integer(const std::string& name, std::int64_t least, std::int64_t most,
                             std::optional<std::int64_t> fallback) const {
  if (!has(name) && fallback)
    return *fallback;
  const Json& value = member(values_, name);
  const double number = value.is_number() ? value.get<double>() : NAN;
  constexpr double kLargestExact = 9e15;
  if (number != std::floor(number) || number < static_cast<double>(least) ||
      number > std::min(static_cast<double>(most), kLargestExact))
    refuse(name,
           "a whole number from " + std::to_string(least) + (most == kLargest ? " up" : " to " + std::to_string(most)));
  return static_cast<std::int64_t>(number);
}

double Params::positiveNumber(const std::string& name) const {
  if (!has(name))
    return 0;
  if (!values_[name].is_number() || values_[name] <= 0)
    refuse(name, "a number above 0");
  return values_[name];
}

bool Params::flag(const std::string& name, bool fallback) const {
  if (!has(name))
    return fallback;
  if (!values_[name].is_boolean())
    refuse(name, "true or false");
  return values_[name];
}

Json Params::object(const std::string& name) const {
  if (!has(name))
    return Json::object();
  if (!values_[name].is_object())
    refuse(name, "an object");
  return values_[name];
}

Strings Params::texts(const std::string& name) const {
  const Json& value = member(values_, name);
  if (value.is_string())
    return {value.get<std::string>()};
  if (!value.is_array() || value.empty() ||
      !std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); }))
    refuse(name, "a string or a list of strings");
  return value.get<Strings>();
}

} // namespace pvmcp
