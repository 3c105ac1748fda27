#include "scene/StateFile.h"

#include "common/Text.h"
#include "scene/Patch.h"
#include "scene/RecordJson.h"

#include <pugixml.hpp>

#include <sstream>

namespace pvmcp {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node addElement(pugi::xml_node parent, const char* name, Attributes attributes = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [attribute, value] : attributes)
    element.append_attribute(attribute) = value.c_str();
  return element;
}

void addXml(pugi::xml_node parent, const std::string& xml) {
  if (const pugi::xml_parse_result result = parent.append_buffer(xml.data(), xml.size()); !result)
    throw std::invalid_argument(fmt::format("a proxy's recorded XML is damaged: {}", result.description()));
}

std::string printed(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

/// Writes the patch that makes a scene from nothing.
class StateFileWriter {
public:
  explicit StateFileWriter(const Scene& scene) : scene_(scene), ids_(stateFileIdsOf(scene)) {}

  std::string write() {
    const Scene nothing;
    const Patch patch(nothing, scene_);
    for (const ProxyKey key : patch.proxies()) {
      id_ = std::to_string(ids_.at(key));
      patch.visitProxy(key, *this);
    }
    for (const auto& [group, collection] : collections_)
      state_.append_move(collection);
    patch.visitSession(*this);
    state_.append_move(settings_);
    return printed(document_);
  }

  void operator()(const ProxyDefinition&, const ProxyDefinition& definition) {
    const auto& [group, type, plugin, pluginPath, customFilterXml] = definition;
    proxy_ = addElement(state_, "Proxy", {{"group", group}, {"type", type}, {"id", id_}});
    if (!customFilterXml.empty() && !customFilters_.find_child_by_attribute("name", type.c_str()))
      addXml(addElement(customFilters_, "CustomProxyDefinition", {{"name", type}, {"group", group}}), customFilterXml);
  }

  void operator()(const Properties&, const Properties& properties) {
    for (const auto& [name, property] : properties) {
      addProperty(name, property);
      if (!property.paletteColor.empty())
        addElement(paletteLinks_, "Property",
                   {{"source_property", property.paletteColor},
                    {"target_id", id_},
                    {"target_property", name},
                    {"unlink_if_modified", "1"}});
    }
  }

  void operator()(const Annotations&, const Annotations& annotations) {
    for (const auto& [name, value] : annotations)
      addElement(proxy_, "Annotation", {{"key", name}, {"value", value}});
  }

  void operator()(const ProxyNames&, const ProxyNames& names) {
    for (const ProxyName& entry : names) {
      const auto [group, name] = entry.registration(std::to_string(idOf({entry.owner})));
      pugi::xml_node& collection = collections_[group];
      if (!collection)
        collection = addElement(state_, "ProxyCollection", {{"name", group}});
      addElement(collection, "Item", {{"id", id_}, {"name", name}});
    }
  }

  void operator()(const ExtraXml&, const ExtraXml& xml) { addXml(proxy_, xml.text); }

  void operator()(const Layout&, const Layout& layout) {
    addXml(proxy_, layoutXml(layout, [this](const Reference& view) { return idOf(view); }));
  }

  void operator()(const Links&, const Links& links) {
    const pugi::xml_node parent = addElement(state_, "Links");
    for (const auto& [name, link] : links) {
      const std::string tag = replaced(link.className, "vtkSM", "");
      const pugi::xml_node element = addElement(parent, tag.c_str(), {{"name", name}});
      for (const LinkEnd& end : link.ends) {
        pugi::xml_node endElement =
            addElement(element,
                       end.property             ? "Property"
                       : tag == "SelectionLink" ? "Selection"
                                                : "Proxy",
                       {{"id", std::to_string(idOf(end.proxy))}, {"direction", end.isInput ? "input" : "output"}});
        if (end.property)
          endElement.append_attribute("name") = end.property->c_str();
      }
    }
  }

  // A state file has no place for these.
  void operator()(const CameraExtras&, const CameraExtras&) {}
  void operator()(const Selections&, const Selections&) {}
  void operator()(Applied, Applied) {}
  void operator()(const FileStamps&, const FileStamps&) {}
  void operator()(const OutputIdentity&, const OutputIdentity&) {}
  void operator()(const ActiveObjects&, const ActiveObjects&) {}

private:
  unsigned idOf(const Reference& reference) const { return reference ? ids_.at(reference.key) : 0; }

  void addReference(pugi::xml_node parent, const Reference& reference) const {
    pugi::xml_node element = addElement(parent, "Proxy", {{"value", std::to_string(idOf(reference))}});
    if (reference.port != 0)
      element.append_attribute("output_port") = reference.port;
  }

  void addProperty(const std::string& name, const Property& property) {
    const Values& values = property.values;
    const pugi::xml_node element =
        addElement(proxy_, "Property", {{"name", name}, {"number_of_elements", std::to_string(values.size())}});
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (const Reference* reference = values[i].reference())
        addReference(element, *reference);
      else
        addElement(element, "Element",
                   {{"index", std::to_string(i)}, {"value", values[i].text() ? *values[i].text() : dump(values[i])}});
    }
    if (property.choices.proxies.empty())
      return;
    const pugi::xml_node domain = addElement(element, "Domain", {{"name", property.choices.domain}});
    for (const Reference& choice : property.choices.proxies)
      addReference(domain, choice);
  }

  const Scene& scene_;
  const std::map<ProxyKey, unsigned> ids_;
  pugi::xml_document document_;
  pugi::xml_node state_ =
      addElement(addElement(document_, "ParaView"), "ServerManagerState", {{"version", scene_.session().paraview}});
  pugi::xml_node customFilters_ = addElement(state_, "CustomProxyDefinitions");
  pugi::xml_node settings_ = addElement(state_, "Settings");
  pugi::xml_node paletteLinks_ =
      addElement(addElement(settings_, "SettingsProxy", {{"group", "settings"}, {"type", "ColorPalette"}}), "Links");
  std::map<std::string, pugi::xml_node> collections_;
  pugi::xml_node proxy_; ///< The one that is being written, and its id.
  std::string id_;
};

} // namespace

std::map<ProxyKey, unsigned> stateFileIdsOf(const Scene& scene) {
  std::map<ProxyKey, unsigned> ids;
  for (const ProxyKey key : scene.proxies())
    ids.emplace(key, 1001 + ids.size());
  return ids;
}

std::string layoutXml(const Layout& layout, const std::function<unsigned(const Reference&)>& idOf) {
  pugi::xml_document document;
  const pugi::xml_node cells =
      addElement(document, "Layout", {{"number_of_elements", std::to_string(layout.cells.size())}});
  for (const LayoutCell& cell : layout.cells)
    addElement(cells, "Item",
               {{"direction", std::to_string(cell.direction)},
                {"fraction", fmt::to_string(cell.fraction)},
                {"view", std::to_string(idOf(cell.view))}});
  return printed(document);
}

std::string toStateFile(const Scene& scene) {
  return StateFileWriter(scene).write();
}

} // namespace pvmcp
