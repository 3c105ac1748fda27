#pragma once

#include "scene/Scene.h"

/// What people call the proxies of a scene.
namespace pvmcp {

/// "Clip1", "Clip1 display", "Clip1.ClipType", "Temp color map".
std::string labelOf(const Scene& scene, ProxyKey key);
/// The name of the source that the proxy is, shows or serves; else "".
std::string sourceNameOf(const Scene& scene, ProxyKey key);
/// The name of the view that holds a representation; else "".
std::string viewNameOf(const Scene& scene, ProxyKey representation);
/// The name that Python uses for a property.
std::string pythonNameOf(const ProxyRecord& record, const std::string& property);

} // namespace pvmcp
