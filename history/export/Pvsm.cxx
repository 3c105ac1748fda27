#include "history/export/Formats.h"

namespace pvmcp {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, Json>>;

std::string plain(const Json& value) {
  if (value.contains("bytes"))
    return fromBase64(textOf(value, "bytes"));
  return value.is_string() ? value.get<std::string>() : dump(value);
}

std::string element(const std::string& name, Attributes attributes, const std::string& content = "") {
  std::string text = "<" + name;
  for (const auto& [attribute, value] : attributes)
    if (!value.is_null())
      text += std::string(" ") + attribute + "=\"" + escapeMarkup(plain(value)) + "\"";
  return text + (content.empty() ? "/>\n" : ">\n" + content + "</" + name + ">\n");
}

class PvsmWriter {
public:
  explicit PvsmWriter(const State& state) : state_(state), ids_(pvsmIdsOf(state)) {}

  std::string write() {
    std::string body;
    for (const auto& [key, record] : state_.records())
      if (key != keys::kScene)
        body += proxy(key, record->json());
    for (const auto& [group, items] : collections_)
      body += element("ProxyCollection", {{"name", group}}, items);

    const Json scene = state_.json(keys::kScene);
    std::string links;
    for (const auto& [name, description] : member(scene, "links").items())
      links += link(name, description);
    body += element("Links", {}, links);
    body += element("Settings", {},
                    element("SettingsProxy", {{"group", "settings"}, {"type", "ColorPalette"}},
                            element("Links", {}, paletteLinks_)));
    return element("ParaView", {}, element("ServerManagerState", {{"version", member(scene, "paraview")}}, body));
  }

private:
  std::size_t idOf(const Json& reference) const { return reference.contains("ref") ? ids_.at(reference["ref"]) : 0; }

  std::string property(const std::string& name, const Json& values, const Json& choices) const {
    std::string content;
    for (std::size_t i = 0; i < values.size(); ++i)
      content += values[i].is_null() || values[i].contains("ref")
                     ? element("Proxy", {{"value", idOf(values[i])}, {"output_port", member(values[i], "port")}})
                     : element("Element", {{"index", i}, {"value", values[i]}});
    std::string options;
    for (const Json& choice : member(choices, "proxies"))
      options += element("Proxy", {{"value", idOf(choice)}});
    if (!options.empty())
      content += element("Domain", {{"name", choices["domain"]}}, options);
    return element("Property", {{"name", name}, {"number_of_elements", values.size()}}, content);
  }

  std::string proxy(Key key, const Json& record) {
    const std::size_t id = ids_.at(key);
    std::string content = textOf(record, "xml");
    for (const auto& [name, values] : member(record, "props").items())
      content += property(name, values, member(member(record, "choices"), name));
    for (const auto& [name, value] : member(record, "annotations").items())
      content += element("Annotation", {{"key", name}, {"value", value}});

    std::string cells;
    for (const Json& cell : member(record, "cells"))
      cells += element(
          "Item", {{"direction", cell["direction"]}, {"fraction", cell["fraction"]}, {"view", idOf(cell["view"])}});
    if (!cells.empty())
      content += element("Layout", {{"number_of_elements", record["cells"].size()}}, cells);

    for (const auto& [name, colour] : member(record, "palette").items())
      paletteLinks_ += element(
          "Property",
          {{"source_property", colour}, {"target_id", id}, {"target_property", name}, {"unlink_if_modified", 1}});
    for (const Json& entry : member(record, "names")) {
      const Registration where =
          registrationOf(entry, entry.contains("owner") ? std::to_string(ids_.at(entry["owner"])) : "");
      collections_[where.group] += element("Item", {{"id", id}, {"name", where.name}});
    }
    return element("Proxy", {{"group", record["group"]}, {"type", record["type"]}, {"id", id}}, content);
  }

  std::string link(const std::string& name, const Json& description) const {
    const std::string tag = replaced(textOf(description, "class"), "vtkSM", "");
    const char* endTag = tag == "PropertyLink" ? "Property" : tag == "SelectionLink" ? "Selection" : "Proxy";
    std::string ends;
    for (const Json& end : description["ends"])
      ends += element(endTag, {{"id", idOf(end)},
                               {"name", member(end, "property")},
                               {"direction", end["input"] == true ? "input" : "output"}});
    return element(tag, {{"name", name}}, ends);
  }

  const State& state_;
  std::map<Key, std::size_t> ids_;
  std::map<std::string, std::string> collections_;
  std::string paletteLinks_;
};

} // namespace

std::map<Key, std::size_t> pvsmIdsOf(const State& state) {
  std::map<Key, std::size_t> ids;
  for (const auto& [key, record] : state.records())
    ids.emplace(key, 1000 + ids.size());
  return ids;
}

std::string toPvsm(const State& state) {
  return PvsmWriter(state).write();
}

} // namespace pvmcp
