#include "scene/RecordJson.h"

#include "common/Text.h"

namespace pvmcp {
namespace {

void writeProperties(JsonValue& json, const Properties& properties) {
  JsonValue& values = json["props"] = JsonValue::object();
  for (const auto& [name, property] : properties) {
    values[name] = property.values;
    if (property.isCustom)
      json["custom"].push_back(name);
    if (!property.pythonName.empty())
      json["labels"][name] = property.pythonName;
    if (!property.word.empty())
      json["enums"][name] = property.word;
    if (!property.paletteColor.empty())
      json["palette"][name] = property.paletteColor;
    if (!property.choices.proxies.empty())
      json["choices"][name] = {{"domain", property.choices.domain}, {"proxies", property.choices.proxies}};
  }
}

Properties readProperties(const JsonValue& json) {
  Properties properties;
  for (const auto& [name, values] : member(json, "props").items()) {
    Property& property = properties[name];
    values.get_to(property.values);
    property.pythonName = textOf(member(json, "labels"), name);
    property.word = textOf(member(json, "enums"), name);
    property.paletteColor = textOf(member(json, "palette"), name);
    if (const JsonValue& choices = member(member(json, "choices"), name); !choices.is_null())
      property.choices = {choices.at("domain"), choices.at("proxies")};
  }
  for (const JsonValue& name : member(json, "custom"))
    if (const auto property = properties.find(name.get<std::string>()); property != properties.end())
      property->second.isCustom = true;
  return properties;
}

JsonValue writeName(const ProxyName& name) {
  JsonValue json{{"group", name.group}, {"name", name.name}};
  if (name.owner != ProxyKey::None)
    json["owner"] = name.owner;
  if (name.rank != 0)
    json["rank"] = name.rank;
  return json;
}

template <typename Value>
std::optional<Value> readIfAny(const JsonValue& json, const char* name) {
  const JsonValue& found = member(json, name);
  return found.is_null() ? std::nullopt : std::optional<Value>(found.get<Value>());
}

} // namespace

void to_json(JsonValue& json, const Reference& reference) {
  json = nullptr;
  if (reference)
    json["ref"] = reference.key;
  if (reference && reference.port != 0)
    json["port"] = reference.port;
}

void from_json(const JsonValue& json, Reference& reference) {
  reference = json.is_null() ? Reference() : Reference{json.at("ref"), json.value("port", 0U)};
}

void to_json(JsonValue& json, const Element& element) {
  if (const std::string* text = element.text(); text && !isUtf8(*text))
    json = {{"bytes", toBase64(*text)}};
  else
    std::visit([&](const auto& value) { json = value; }, element.value);
}

void from_json(const JsonValue& json, Element& element) {
  if (json.is_number_float())
    element.value = json.get<double>();
  else if (json.is_number())
    element.value = json.get<std::int64_t>();
  else if (json.is_string())
    element.value = json.get<std::string>();
  else if (json.contains("bytes"))
    element.value = fromBase64(textOf(json, "bytes"));
  else
    element.value = json.get<Reference>();
}

void to_json(JsonValue& json, const FileStamps& files) {
  json = JsonValue::object();
  for (const auto& [path, stamp] : files)
    json[path] = stamp ? toJson(*stamp) : JsonValue();
}

void from_json(const JsonValue& json, FileStamps& files) {
  for (const auto& [path, stamp] : json.items())
    files[path] = fileStampFromJson(stamp);
}

void to_json(JsonValue& json, const ProxyRecord& record) {
  const auto& [definition, xml, properties, annotations, camera, names, layout, selections, applied, files, output] =
      record; // Does not compile once a record has a further part.
  json = {{"group", definition.group}, {"type", definition.type}};
  if (!definition.plugin.empty())
    json["origin"] = {{"plugin", definition.plugin}, {"path", definition.pluginPath}};
  if (!definition.customFilterXml.empty())
    json["origin"]["custom"] = definition.customFilterXml;
  setIfAny(json, "xml", xml.text);
  writeProperties(json, properties);
  setIfAny(json, "annotations", annotations);
  setIfAny(json, "camera", camera);
  for (const ProxyName& name : names)
    json["names"].push_back(writeName(name));
  for (const LayoutCell& cell : layout.cells)
    json["cells"].push_back({{"direction", cell.direction}, {"fraction", cell.fraction}, {"view", cell.view}});
  if (layout.maximized)
    json["maximized"] = *layout.maximized;
  for (const auto& [port, selection] : selections)
    json["selections"][std::to_string(port)] = selection;
  if (applied == Applied::NotYet)
    json["unapplied"] = true;
  setIfAny(json, "files", files);
  if (output.seed != 0)
    json["seed"] = output.seed;
  if (output.run)
    json["run"] = *output.run;
}

void from_json(const JsonValue& json, ProxyRecord& record) {
  auto& [definition, xml, properties, annotations, camera, names, layout, selections, applied, files, output] = record;
  definition.group = textOf(json, "group");
  definition.type = textOf(json, "type");
  definition.plugin = textOf(member(json, "origin"), "plugin");
  definition.pluginPath = textOf(member(json, "origin"), "path");
  definition.customFilterXml = textOf(member(json, "origin"), "custom");
  xml.text = textOf(json, "xml");
  properties = readProperties(json);
  annotations = json.value("annotations", Annotations());
  camera = json.value("camera", CameraExtras());
  for (const JsonValue& name : member(json, "names"))
    names.push_back({name.at("group"), name.at("name"), name.value("owner", ProxyKey::None), name.value("rank", 0)});
  for (const JsonValue& cell : member(json, "cells"))
    layout.cells.push_back({cell.at("direction"), cell.at("fraction"), cell.at("view").get<Reference>()});
  layout.maximized = readIfAny<int>(json, "maximized");
  for (const auto& [port, selection] : member(json, "selections").items())
    selection.get_to(selections[static_cast<unsigned>(std::stoul(port))]);
  applied = json.contains("unapplied") ? Applied::NotYet : Applied::Yes;
  from_json(member(json, "files"), files);
  output = {json.value("seed", 0), readIfAny<std::int64_t>(json, "run")};
}

void to_json(JsonValue& json, const SessionRecord& record) {
  const auto& [links, active, paraview, views] = record;
  json = {{"type", "scene"}, {"paraview", paraview}, {"links", JsonValue::object()}, {"views", views}};
  for (const auto& [name, link] : links) {
    JsonValue& stored = json["links"][name] = {{"class", link.className}, {"ends", JsonValue::array()}};
    for (const LinkEnd& end : link.ends) {
      JsonValue& storedEnd = stored["ends"].emplace_back(end.proxy);
      storedEnd["input"] = end.isInput;
      if (end.property)
        storedEnd["property"] = *end.property;
    }
    if (link.convertsToIndices)
      stored["indices"] = *link.convertsToIndices;
  }
  for (const auto& [model, object] : active) {
    json[model]["current"] = object.current;
    setIfAny(json[model], "selected", object.selected);
  }
}

void from_json(const JsonValue& json, SessionRecord& record) {
  auto& [links, active, paraview, views] = record;
  for (const auto& [name, stored] : member(json, "links").items()) {
    Link& link = links[name];
    link.className = textOf(stored, "class");
    for (const JsonValue& end : stored.at("ends"))
      link.ends.push_back({end.get<Reference>(), end.at("input"), readIfAny<std::string>(end, "property")});
    link.convertsToIndices = readIfAny<bool>(stored, "indices");
  }
  for (const char* model : kSelectionModels)
    if (const JsonValue& stored = member(json, model); !stored.is_null())
      active[model] = {stored.at("current").get<Reference>(), stored.value("selected", std::vector<Reference>())};
  paraview = textOf(json, "paraview");
  views = json.value("views", std::vector<ProxyKey>());
}

} // namespace pvmcp
