#pragma once

#include "common/Json.h"
#include "common/Text.h"
#include "history/State.h"

class vtkSMProxy;

namespace pvmcp {

/// Knows where the kinds of proxy that are not ParaView's own come from.
class Definitions {
public:
  /// Null for ParaView's own; else {plugin, path}, or for a custom filter {custom: its XML}.
  Json originOf(vtkSMProxy* proxy);

private:
  void readPlugins();

  std::map<std::pair<std::string, std::string>, Json> fromPlugins_;
  std::size_t pluginsRead_ = 0;
};

/// Defines the custom filters that the state uses, and with `loadsPlugins` loads its plugins. Gives those that are
/// still missing, as [{name, path}].
Json provideDefinitions(const State& state, bool loadsPlugins);

} // namespace pvmcp
