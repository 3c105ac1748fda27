#pragma once

#include "common/Json.h"
#include "scene/Scene.h"

/// What people call the proxies of a scene, and the values of their properties.
namespace pvmcp {

/// "Clip1", "Clip1 display", "Clip1.ClipType", "Temp color map".
std::string labelOf(const Scene& scene, ProxyKey key);
/// The name of the source that the proxy is, shows or serves; else "".
std::string sourceNameOf(const Scene& scene, ProxyKey key);
/// The name of the view that holds a representation; else "".
std::string viewNameOf(const Scene& scene, ProxyKey representation);
/// The name that Python uses for a property.
std::string pythonNameOf(const ProxyRecord& record, const std::string& property);

/// A property's values as a person would write them, for a reply: names for proxies and enumerations, no list for one.
JsonValue readableValue(const Scene& scene, ProxyKey key, const std::string& property);
/// Such a value in a few words.
std::string inWords(const JsonValue& value);
/// "old → new". Long lists start where they differ.
std::string contrast(JsonValue from, JsonValue to);

} // namespace pvmcp
