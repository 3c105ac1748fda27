#include "common/Json.h"

#include "common/Text.h"

#include <charconv>
#include <stdexcept>

namespace pvmcp {
namespace {

constexpr std::size_t kEscapeLength = 6;
// A parsed value costs far more memory than its text, so the size of a frame alone does not bound it.
constexpr std::size_t kMaxValues = 1'000'000;

unsigned escapedUnit(std::string_view text, std::size_t at) {
  unsigned unit = 0;
  if (at + kEscapeLength <= text.size() && text[at] == '\\' && text[at + 1] == 'u')
    std::from_chars(text.data() + at + 2, text.data() + at + kEscapeLength, unit, 16);
  return unit;
}

bool isHighSurrogate(unsigned unit) {
  return unit >= 0xD800 && unit < 0xDC00;
}
bool isLowSurrogate(unsigned unit) {
  return unit >= 0xDC00 && unit < 0xE000;
}

std::string screened(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  std::size_t values = 0;
  int depth = 0;
  bool inString = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      inString = !inString;
    } else if (inString && c == '\\') {
      const unsigned unit = escapedUnit(text, at);
      if (isHighSurrogate(unit) && isLowSurrogate(escapedUnit(text, at + kEscapeLength))) {
        at += kEscapeLength;
      } else if (isHighSurrogate(unit) || isLowSurrogate(unit)) {
        result.append(text.substr(copied, at - copied)).push_back('\\');
        copied = at;
      }
      ++at;
    } else if (!inString) {
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
      if (depth > kMaxJsonDepth)
        throw std::invalid_argument(fmt::format("JSON is nested deeper than {} levels", kMaxJsonDepth));
      if ((c == ',' || c == '[' || c == '{') && ++values > kMaxValues)
        throw std::invalid_argument(fmt::format("JSON holds more than {} values", kMaxValues));
    }
  }
  return result.append(text.substr(copied));
}

} // namespace

std::string dump(const JsonValue& value, int indent) {
  return value.dump(indent, ' ', false, JsonValue::error_handler_t::replace);
}

JsonValue parseUntrusted(std::string_view text) {
  try {
    return JsonValue::parse(screened(text));
  } catch (const JsonValue::exception& error) {
    // The parser goes on to quote the input, which may be huge or hold a token.
    const std::string message = error.what();
    throw std::invalid_argument("invalid JSON: " + message.substr(0, message.find("; last read")).substr(0, 200));
  }
}

const JsonValue& member(const JsonValue& object, std::string_view name) {
  static const JsonValue null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

std::string textOf(const JsonValue& object, std::string_view name) {
  const JsonValue& value = member(object, name);
  return value.is_string() ? value.get<std::string>() : std::string();
}

void setIfAny(JsonValue& object, const std::string& name, JsonValue value) {
  if (!value.empty() && value != "")
    object[name] = std::move(value);
}

} // namespace pvmcp
