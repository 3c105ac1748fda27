#pragma once

#include "bridge/session/Engine.h"

/// What this ParaView offers, from its own proxy definitions and presets, plugins' included.
namespace pvmcp {

/// Changes when a plugin or a preset is added.
std::size_t catalogSize();
std::vector<CatalogEntry> proxyCatalog();
/// The properties of an entry, with defaults, allowed values and documentation.
std::string proxyReference(const std::string& kind, const std::string& name);

} // namespace pvmcp
