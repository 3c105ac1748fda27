#include "history/results/NamedResult.h"

#include "common/Files.h"

namespace pvmcp {
namespace {

bool hasExtensionAmong(const std::string& path, std::string_view extensions) {
  const std::string extension = lowerCase(fs::path(path).extension().string());
  return !extension.empty() && contains(extensions, " " + extension + " ");
}

bool isTable(const JsonValue& value) {
  return value.is_object() && !value.empty() && std::all_of(value.begin(), value.end(), [&](const JsonValue& column) {
           return column.is_array() && column.size() == value.begin()->size();
         });
}

} // namespace

bool isFigureFile(const std::string& path) {
  return hasExtensionAmong(path, " .png .jpg .jpeg .tif .tiff .bmp .gif .pdf .svg .svgz .eps .ps .avi .ogv .mp4 ");
}

bool isTableFile(const std::string& path) {
  return hasExtensionAmong(path, " .csv .tsv .xlsx .ods .parquet ");
}

bool NamedResult::isFigure() const {
  return isFigureFile(path);
}

void to_json(JsonValue& json, const StampedFiles& files) {
  json = JsonValue::object();
  for (const auto& [path, stamp] : files.stamps)
    json[path] = stamp ? toJson(*stamp) : JsonValue();
}

void from_json(const JsonValue& json, StampedFiles& files) {
  for (const auto& [path, stamp] : json.items())
    files.stamps[path] = fileStampFromJson(stamp);
}

std::string valueInWords(const JsonValue& value, const std::string& unit) {
  constexpr std::size_t kMostParts = 9;
  const std::string suffix = unit.empty() ? "" : " " + unit;
  if (value.is_number())
    return fmt::format("{:.7g}{}", value.get<double>(), suffix);
  if (!value.is_structured())
    return (value.is_string() ? value.get<std::string>() : value.is_null() ? "no value" : dump(value)) + suffix;
  Strings parts;
  for (const auto& [name, part] : value.items())
    parts.push_back(value.is_array() ? valueInWords(part) : isTable(value) ? name : name + " " + valueInWords(part));
  if (isTable(value))
    return fmt::format("a table of {}: {}", counted(value.begin()->size(), "row"), listed(parts, kMostParts));
  if (value.is_array())
    return "[" + listed(parts, kMostParts) + "]" + suffix;
  return listed(parts, kMostParts) + (unit.empty() ? "" : " (" + unit + ")");
}

std::string inWords(const NamedResult& result) {
  return result.isFile() ? result.name : result.name + " = " + valueInWords(result.value, result.unit);
}

} // namespace pvmcp
