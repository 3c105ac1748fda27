#include "scene/SceneNames.h"

#include "common/Text.h"
#include "scene/RecordJson.h"

#include <filesystem>

namespace pvmcp {
namespace {

constexpr std::size_t kMostValuesShown = 6;
constexpr std::size_t kMostValuesKept = 32;

JsonValue readableElement(const Scene& scene, const Element& element) {
  if (const Reference* reference = element.reference(); reference && *reference) {
    const ProxyRecord& target = scene.proxy(reference->key);
    return target.kind() == ProxyKind::Helper ? target.definition.type : labelOf(scene, reference->key);
  }
  return element.text() && isUtf8(*element.text()) ? JsonValue(shortened(*element.text(), 200)) : JsonValue(element);
}

} // namespace

std::string labelOf(const Scene& scene, ProxyKey key) {
  if (key == keys::kPalette)
    return "palette";
  if (key == keys::kAnimation || key == keys::kTimeKeeper)
    return "animation";
  const ProxyRecord& record = scene.proxy(key);
  const std::string array = record.name().substr(0, record.name().rfind('.'));
  if (record.kind() == ProxyKind::Helper) {
    const ProxyKey owner = record.names[0].owner;
    return labelOf(scene, owner) + "." + pythonNameOf(scene.proxy(owner), record.name());
  }
  if (record.kind() == ProxyKind::Display)
    return sourceNameOf(scene, key) + " display";
  if (record.kind() == ProxyKind::ColorMap)
    return array + " color map";
  if (record.kind() == ProxyKind::OpacityMap)
    return array + " opacity map";
  if (record.kind() == ProxyKind::Legend)
    return replaced(labelOf(scene, record.target("LookupTable").key), " color map", "") + " legend";
  return record.name().empty() ? record.definition.type : record.name();
}

std::string sourceNameOf(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  if (record.kind() == ProxyKind::Source)
    return record.name();
  if (record.kind() == ProxyKind::Helper)
    return sourceNameOf(scene, record.names[0].owner);
  return record.kind() == ProxyKind::Display ? sourceNameOf(scene, record.target("Input").key) : "";
}

std::string viewNameOf(const Scene& scene, ProxyKey representation) {
  for (const ProxyKey view : scene.session().views)
    for (const Element& held : scene.proxy(view).values("Representations"))
      if (held.reference() && held.reference()->key == representation)
        return labelOf(scene, view);
  return "";
}

std::string pythonNameOf(const ProxyRecord& record, const std::string& property) {
  const Property* found = findIn(record.properties, property);
  return found && !found->pythonName.empty() ? found->pythonName : property;
}

JsonValue readableValue(const Scene& scene, ProxyKey key, const std::string& property) {
  const ProxyRecord& record = scene.proxy(key);
  if (const Property* found = findIn(record.properties, property); found && !found->word.empty())
    return found->word;
  if (const Values& files = record.values(property);
      files.size() > 2 && files[0].text() && record.files.count(*files[0].text()) != 0)
    return fmt::format("{} files, {} to {}", files.size(),
                       std::filesystem::path(*files.front().text()).filename().string(),
                       std::filesystem::path(*files.back().text()).filename().string());
  if (const std::optional<Strings> chosen = chosenIn(record.values(property));
      chosen && (record.kind() == ProxyKind::Source || property == "SeriesVisibility"))
    return *chosen;
  JsonValue values = JsonValue::array();
  for (const Element& element : record.values(property)) {
    if (values.size() == kMostValuesKept) {
      values.push_back("…");
      break;
    }
    values.push_back(readableElement(scene, element));
  }
  return values.size() == 1 || isArraySelection(record.values(property)) ? values.back() : values;
}

std::string inWords(const JsonValue& value) {
  if (value.is_number())
    return value.is_number_integer() ? dump(value) : formatNumber(value.get<double>());
  if (value.is_string())
    return value == "" ? "none" : shortened(replaced(value, "\n", "⏎"), 100);
  if (!value.is_array() || value.empty())
    return value.empty() ? "none" : shortened(dump(value), 60);
  Strings parts;
  for (const JsonValue& part : value)
    parts.push_back(parts.size() < kMostValuesShown ? inWords(part) : "…");
  parts.resize(std::min(parts.size(), kMostValuesShown + 1));
  return "[" + join(parts, ", ") + "]";
}

std::string contrast(JsonValue from, JsonValue to) {
  if (from.is_array() && to.is_array()) {
    const auto same = std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first - from.begin();
    for (JsonValue* list : {&from, &to})
      if (static_cast<std::size_t>(same) >= kMostValuesShown)
        *list->erase(list->begin(), list->begin() + same - 1) = "…";
  }
  return inWords(from) == inWords(to) ? "changed" : inWords(from) + " → " + inWords(to);
}

} // namespace pvmcp
