#pragma once

#include "scene/Scene.h"

namespace pvmcp {

/// The scene as ParaView's own state file (pvsm).
std::string toStateFile(const Scene& scene);
/// The id that each proxy has there.
std::map<ProxyKey, unsigned> stateFileIdsOf(const Scene& scene);
/// A layout's element of a state file. `idOf` gives a view's id, and 0 for none.
std::string layoutXml(const Layout& layout, const std::function<unsigned(const Reference&)>& idOf);

} // namespace pvmcp
