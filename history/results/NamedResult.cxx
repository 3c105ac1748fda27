#include "history/results/NamedResult.h"

#include "common/Files.h"
#include "history/files/Patterns.h"

#include <cmath>

namespace pvmcp {
namespace {

bool hasExtensionAmong(const std::string& path, std::string_view extensions) {
  const std::string extension = lowerCase(fs::path(path).extension().string());
  return !extension.empty() && contains(extensions, " " + extension + " ");
}

} // namespace

bool isTable(const JsonValue& value) {
  return value.is_object() && !value.empty() && std::all_of(value.begin(), value.end(), [&](const JsonValue& column) {
           return column.is_array() && column.size() == value.begin()->size();
         });
}

bool isFigureFile(const std::string& path) {
  return hasExtensionAmong(path, " .png .jpg .jpeg .tif .tiff .bmp .gif .pdf .svg .svgz .eps .ps .avi .ogv .mp4 ");
}

bool isTableFile(const std::string& path) {
  return hasExtensionAmong(path, " .csv .tsv .xlsx .ods .parquet ");
}

bool NamedResult::isFigure() const {
  return isFigureFile(path);
}

std::string valueInWords(const JsonValue& value, const std::string& unit) {
  constexpr std::size_t kMostParts = 12;
  const std::string suffix = unit.empty() ? "" : " " + unit;
  if (value.is_number())
    return fmt::format("{:.7g}{}", value.get<double>(), suffix);
  if (!value.is_structured())
    return (value.is_string() ? value.get<std::string>() : value.is_null() ? "no value" : dump(value)) + suffix;
  const bool isLongTable = isTable(value) && value.begin()->size() > kMostParts;
  Strings parts;
  for (const auto& [name, part] : value.items())
    parts.push_back(value.is_array() ? valueInWords(part) : isLongTable ? name : name + " " + valueInWords(part));
  if (isLongTable)
    return fmt::format("a table of {}: {}", counted(value.begin()->size(), "row"), listed(parts, kMostParts));
  if (value.is_array())
    return "[" + listed(parts, kMostParts) + "]" + suffix;
  return listed(parts, kMostParts) + (unit.empty() ? "" : " (" + unit + ")");
}

std::string valueInWords(const NamedResult& result) {
  const double error = result.uncertainty.value_or(0);
  if (!result.value.is_number() || !(error > 0))
    return valueInWords(result.value, result.unit);
  // An error keeps one digit, or two if the first is 1 or 2. The value is rounded to the same place.
  const double value = result.value;
  const int last = static_cast<int>(std::floor(std::log10(error / 2.95)));
  const int first = static_cast<int>(std::floor(std::log10(std::max(std::abs(value), error))));
  const int exponent = first < -3 || first > 5 ? first : 0;
  const auto rounded = [&](double number) {
    const double digits = std::round(number / std::pow(10.0, last)) + 0.0;
    return fmt::format("{:.{}f}", digits * std::pow(10.0, last - exponent), std::max(0, exponent - last));
  };
  const std::string both = rounded(value) + " ± " + rounded(error);
  return (exponent == 0 ? both : fmt::format("({})e{}", both, exponent)) +
         (result.unit.empty() ? "" : " " + result.unit);
}

std::string placeInWords(const NamedResult& result) {
  Strings names;
  for (const auto& [name, description] : result.cases)
    names.push_back(name);
  const bool isNamedAlready = names.size() == 1 && startsWith(result.place, names[0] + ",");
  return names.empty() || isNamedAlready ? result.place : listed(names, 3) + ": " + result.place;
}

Strings dataFilesOf(const NamedResult& result) {
  Strings files;
  std::copy_if(result.basis.files.begin(), result.basis.files.end(), std::back_inserter(files),
               [](const std::string& path) { return !startsWith(path, kPatternMark); });
  return files;
}

Strings doubtsOf(const NamedResult& result) {
  Strings texts;
  for (const Caveat& caveat : result.caveats)
    if (caveat.severity == Severity::Doubt)
      texts.push_back(caveat.text);
  return texts;
}

std::string inWords(const NamedResult& result) {
  return result.isFile() ? result.name : result.name + " = " + valueInWords(result);
}

} // namespace pvmcp
