#include "findings/Words.h"

#include "scene/PythonText.h"

#include <cmath>

namespace pvmcp {

std::string Subject::set(const std::string& property, const JsonValue& value) const {
  return code + "." + property + " = " + (value.is_string() ? pythonString(value) : pythonLiteral(value));
}

std::string pythonString(const std::string& text) {
  const std::string literal = pythonLiteral(text);
  return contains(literal, "\\") || contains(text, "'") ? literal : "'" + text + "'";
}

std::string codeToColor(const Subject& display, const std::string& array, bool isCellArray) {
  return fmt::format("ColorBy({}, ('{}', {}))", display.code, isCellArray ? "CELLS" : "POINTS", dump(array));
}

JsonValue rounded(double value, double gap) {
  if (!std::isfinite(value))
    return fmt::format("{}", std::isnan(value) ? std::abs(value) : value); // A NaN may have a sign.
  if (value == std::floor(value) && std::abs(value) < 1e15)
    return static_cast<std::int64_t>(value);
  return JsonValue::parse(formatNumber(value, gap)).get<double>();
}

JsonValue roundedAll(const double* values, int count) {
  JsonValue list = JsonValue::array();
  for (int i = 0; i < count; ++i)
    list.push_back(rounded(values[i]));
  return list;
}

JsonValue roundedPairs(const double* ends, int pairs) {
  JsonValue list = JsonValue::array();
  for (int i = 0; i < 2 * pairs; ++i)
    list.push_back(rounded(ends[i], ends[i | 1] - ends[i & ~1]));
  return list;
}

double roughly(double value) {
  return std::isfinite(value) ? JsonValue::parse(fmt::format("{:.3g}", value)).get<double>() : value;
}

std::string rangeInWords(const Range& range) {
  const JsonValue ends = roundedPairs(range.data(), 1);
  return dump(ends[0]) + " to " + dump(ends[1]);
}

std::string vectorInWords(const Vector& vector) {
  return dump(roundedAll(vector.data(), 3));
}

std::string boundsInWords(const double* bounds) {
  return dump(roundedPairs(bounds, 3));
}

} // namespace pvmcp
