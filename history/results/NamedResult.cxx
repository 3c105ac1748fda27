#include "history/results/NamedResult.h"

#include "common/Files.h"
#include "history/files/Patterns.h"

#include <cmath>
#include <fstream>

namespace pvmcp {
namespace {

bool hasExtensionAmong(const std::string& path, std::string_view extensions) {
  const std::string extension = lowerCase(fs::path(path).extension().string());
  return !extension.empty() && contains(extensions, " " + extension + " ");
}

constexpr std::size_t kMostRowsShown = 30;
constexpr std::size_t kMostColumnsShown = 20;

std::vector<Strings> rowsOfFile(const fs::path& path, char separator) {
  std::string text(std::size_t{1} << 16U, '\0');
  text.resize(static_cast<std::size_t>(std::ifstream(path).read(text.data(), std::streamsize{1} << 16U).gcount()));
  std::vector<Strings> rows{{""}};
  bool isQuoted = false;
  for (std::size_t at = startsWith(text, "\xEF\xBB\xBF") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] == '"' && !(isQuoted && text[at + 1] == '"'))
      isQuoted = !isQuoted;
    else if (text[at] == '\n' && !isQuoted)
      rows.push_back({""});
    else if (text[at] == separator && !isQuoted)
      rows.back().emplace_back();
    else if (text[at] != '\r')
      rows.back().back() += text[text[at] == '"' ? ++at : at];
  }
  if (rows.back() == Strings{""})
    rows.pop_back();
  for (Strings& row : rows)
    for (std::string& cell : row) {
      const JsonValue number = JsonValue::parse(cell, nullptr, false);
      cell = number.is_number_float() ? valueInWords(number) : shortened(cell, 200);
    }
  return rows;
}

} // namespace

bool isTable(const JsonValue& value) {
  return value.is_object() && !value.empty() && allOf(value, [&](const JsonValue& column) {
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
  Strings files = filtered(result.basis.files, [](const std::string& path) { return !startsWith(path, kPatternMark); });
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

std::vector<Strings> rowsOf(const NamedResult& result) {
  if (!result.rows.empty())
    return result.rows;
  std::vector<Strings> rows;
  if (const std::string kind = lowerCase(fs::path(result.path).extension().string()); kind == ".csv" || kind == ".tsv")
    rows = rowsOfFile(result.path, kind == ".csv" ? ',' : '\t');
  if (isTable(result.value))
    for (const auto& [name, column] : result.value.items()) {
      rows.resize(1 + std::min(column.size(), kMostRowsShown + 1));
      for (std::size_t row = 0; row < rows.size(); ++row)
        rows[row].push_back(row == 0 ? name : shortened(valueInWords(column[row - 1]), 200));
    }
  if (rows.size() > 1 + kMostRowsShown) {
    rows.resize(1 + kMostRowsShown);
    rows.push_back({"…"});
  }
  for (Strings& row : rows)
    if (row.size() > kMostColumnsShown)
      *row.erase(row.begin() + kMostColumnsShown, row.end() - 1) = "…";
  return rows;
}

} // namespace pvmcp
