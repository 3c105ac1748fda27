#pragma once

#include "engine/Proxies.h"

namespace pvmcp {

/// The result of `inspect_pipeline`: an overview within `maxBytes`, or for a `source`, that one in full.
JsonValue inspectPipeline(const std::string& source, std::size_t maxBytes);
JsonValue summariseSource(const std::string& name);

/// {points | cells | field | rows: {name: [min, max], or {components, range}, or the type of one that is text}}.
JsonValue describeArrays(vtkPVDataInformation* data, bool inFull);

} // namespace pvmcp
