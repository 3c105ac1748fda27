#pragma once

#include "history/StepPayload.h"
#include "scene/Scene.h"

class vtkSMProxy;

namespace pvmcp {

/// Knows where the kinds of proxy that are not ParaView's own come from.
class Definitions {
public:
  ProxyDefinition definitionOf(vtkSMProxy* proxy);

private:
  void readPlugins();

  std::map<std::pair<std::string, std::string>, Plugin> fromPlugins_;
  std::size_t pluginsRead_ = 0;
};

/// Defines the custom filters that the scene uses, and with `loadsPlugins` loads its plugins. Gives those that are
/// still missing.
std::vector<Plugin> provideDefinitions(const Scene& scene, bool loadsPlugins);

} // namespace pvmcp
