#include "engine/Definitions.h"

#include "engine/Proxies.h"
#include "engine/ServerFiles.h"

#include <pugixml.hpp>
#include <vtkPVPlugin.h>
#include <vtkPVPluginTracker.h>
#include <vtkPVServerManagerPluginInterface.h>
#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMPluginManager.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyDefinitionManager.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>

#include <sstream>

namespace pvmcp {
namespace {

constexpr std::string_view kParaViewItself = "vtkPVInitializerPlugin";

void loadPlugin(const std::string& path) {
  vtkSMPluginManager* plugins = vtkSMProxyManager::GetProxyManager()->GetPluginManager();
  if (!ServerFiles::areLocal())
    plugins->LoadRemotePlugin(path.c_str(), proxyManager().GetSession());
  plugins->LoadLocalPlugin(path.c_str());
}

} // namespace

void Definitions::readPlugins() {
  vtkPVPluginTracker* tracker = vtkPVPluginTracker::GetInstance();
  std::vector<unsigned> loaded;
  for (unsigned index = 0; index < tracker->GetNumberOfPlugins(); ++index)
    if (tracker->GetPlugin(index) && tracker->GetPluginName(index) != kParaViewItself)
      loaded.push_back(index);
  if (std::exchange(pluginsRead_, loaded.size()) == loaded.size())
    return;
  for (const unsigned index : loaded) {
    Strings texts;
    if (auto* plugin = dynamic_cast<vtkPVServerManagerPluginInterface*>(tracker->GetPlugin(index)))
      plugin->GetXMLs(texts);
    for (const std::string& text : texts) {
      pugi::xml_document document;
      document.load_string(text.c_str());
      for (const pugi::xpath_node& found : document.select_nodes("//ProxyGroup/*[@name and name() != 'Extension']"))
        fromPlugins_[{found.parent().attribute("name").value(), found.node().attribute("name").value()}] = {
            {"plugin", orEmpty(tracker->GetPluginName(index))},
            {"path", ServerFiles::placeOf(orEmpty(tracker->GetPluginFileName(index)))}};
    }
  }
}

Json Definitions::originOf(vtkSMProxy* proxy) {
  if (proxy->IsA("vtkSMCompoundSourceProxy")) {
    std::ostringstream xml;
    if (vtkPVXMLElement* definition = proxyManager().GetProxyDefinitionManager()->GetProxyDefinition(
            proxy->GetXMLGroup(), proxy->GetXMLName(), false))
      definition->PrintXML(xml, vtkIndent());
    return {{"custom", xml.str()}};
  }
  readPlugins();
  const auto origin = fromPlugins_.find({orEmpty(proxy->GetXMLGroup()), orEmpty(proxy->GetXMLName())});
  return origin == fromPlugins_.end() ? Json() : origin->second;
}

Json provideDefinitions(const State& state, bool loadsPlugins) {
  Json missing = Json::array();
  for (const auto& [key, stored] : state.records()) {
    if (!contains(stored->text, "\"origin\":{"))
      continue;
    const Json record = stored->json();
    const Json& origin = member(record, "origin");
    const std::string group = record["group"];
    const std::string type = record["type"];
    const auto isDefined = [&] { return proxyManager().HasDefinition(group.c_str(), type.c_str()); };
    if (origin.is_null() || isDefined())
      continue;
    if (vtkNew<vtkPVXMLParser> parser; origin.contains("custom") && parser->Parse(textOf(origin, "custom").c_str()))
      proxyManager().RegisterCustomProxyDefinition(group.c_str(), type.c_str(), parser->GetRootElement());
    if (origin.contains("plugin") && loadsPlugins)
      loadPlugin(textOf(origin, "path"));
    const Json plugin{{"name", textOf(origin, "plugin")}, {"path", textOf(origin, "path")}};
    if (origin.contains("plugin") && !isDefined() && std::count(missing.begin(), missing.end(), plugin) == 0)
      missing.push_back(plugin);
  }
  return missing;
}

} // namespace pvmcp
