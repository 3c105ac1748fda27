#pragma once

#include "history/History.h"

namespace pvmcp {

/// The last of some steps that changed a property of a proxy or, for "", anything about it. A property that none has
/// changed goes back to the step that made the proxy. None if there is no such step.
StepId lastToSet(History& history, const std::vector<StepId>& steps, ProxyKey proxy, const std::string& property);

/// The same by the names that replies use: "Clip1 display.Opacity". The proxy is the last one that had this name.
StepId lastToSet(History& history, const std::vector<StepId>& steps, const std::string& qualifiedName);

/// The steps that wrote a file with the content that this one has, oldest first.
std::vector<StepId> writersOf(History& history, const std::filesystem::path& file);

} // namespace pvmcp
