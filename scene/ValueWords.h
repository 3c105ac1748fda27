#pragma once

#include "common/Json.h"
#include "scene/Scene.h"

namespace pvmcp {

/// A property's values as a person would write them, for a reply: names for proxies and enumerations, no list for one.
JsonValue readableValue(const Scene& scene, ProxyKey key, const std::string& property);
/// Such a value in a few words.
std::string inWords(const JsonValue& value);
/// "old → new". Long lists start where they differ.
std::string contrast(JsonValue from, JsonValue to);

} // namespace pvmcp
