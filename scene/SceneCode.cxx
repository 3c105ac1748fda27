#include "scene/SceneCode.h"

#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

std::set<std::string> codeOf(const Scene& scene) {
  std::set<std::string> code;
  for (const ProxyKey key : scene.proxies()) {
    const ProxyRecord& record = scene.proxy(key);
    for (const auto& [name, property] : record.properties)
      for (const Element& element : property.values)
        if (element.text() && !trimmed(*element.text()).empty() && (property.isCustom || contains(name, "Script")) &&
            (contains(name, "Script") || contains(name, "Expression") || name == "QueryString" || name == "PythonPath"))
          code.insert(labelOf(scene, key) + "." + name + ":\n" + *element.text());
    if (contains(record.definition.customFilterXml, "Script") ||
        contains(record.definition.customFilterXml, "Expression"))
      code.insert("the custom filter " + record.definition.type + ":\n" + record.definition.customFilterXml);
  }
  return code;
}

} // namespace

Strings codeIn(const Scene& scene, const Scene& known) {
  const std::set<std::string> all = codeOf(scene);
  const std::set<std::string> old = codeOf(known);
  Strings code;
  std::set_difference(all.begin(), all.end(), old.begin(), old.end(), std::back_inserter(code));
  return code;
}

} // namespace pvmcp
