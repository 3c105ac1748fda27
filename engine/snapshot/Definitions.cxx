#include "engine/snapshot/Definitions.h"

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
            orEmpty(tracker->GetPluginName(index)), ServerFiles::placeOf(orEmpty(tracker->GetPluginFileName(index)))};
    }
  }
}

ProxyDefinition Definitions::definitionOf(vtkSMProxy* proxy) {
  ProxyDefinition definition{orEmpty(proxy->GetXMLGroup()), orEmpty(proxy->GetXMLName())};
  if (proxy->IsA("vtkSMCompoundSourceProxy")) {
    std::ostringstream xml;
    if (vtkPVXMLElement* element = proxyManager().GetProxyDefinitionManager()->GetProxyDefinition(
            proxy->GetXMLGroup(), proxy->GetXMLName(), false))
      element->PrintXML(xml, vtkIndent());
    definition.customFilterXml = xml.str();
    return definition;
  }
  readPlugins();
  if (const Plugin* plugin = findIn(fromPlugins_, {definition.group, definition.type})) {
    definition.plugin = plugin->name;
    definition.pluginPath = plugin->path;
  }
  return definition;
}

std::vector<Plugin> provideDefinitions(const Scene& scene, bool loadsPlugins) {
  std::vector<Plugin> missing;
  for (const ProxyKey key : scene.fromPluginsAndCustomFilters()) {
    const ProxyDefinition& wanted = scene.proxy(key).definition;
    const auto isDefined = [&] { return proxyManager().HasDefinition(wanted.group.c_str(), wanted.type.c_str()); };
    if (isDefined())
      continue;
    if (wanted.plugin.empty()) {
      if (vtkNew<vtkPVXMLParser> parser; parser->Parse(wanted.customFilterXml.c_str()))
        proxyManager().RegisterCustomProxyDefinition(wanted.group.c_str(), wanted.type.c_str(),
                                                     parser->GetRootElement());
      continue;
    }
    if (loadsPlugins)
      loadPlugin(wanted.pluginPath);
    const auto isSame = [&](const Plugin& plugin) { return plugin.path == wanted.pluginPath; };
    if (!isDefined() && !anyOf(missing, isSame))
      missing.push_back({wanted.plugin, wanted.pluginPath});
  }
  return missing;
}

} // namespace pvmcp
