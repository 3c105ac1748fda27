#pragma once

#include "history/History.h"

namespace pvmcp {

/// The last of some steps that set a property ("Clip1", "Invert"), or for no property, that did anything to the
/// subject. A property that none has set goes back to the step that made its proxy. None if there is no such step.
StepId lastToSet(History& history, const std::vector<StepId>& steps, const std::string& subject,
                 const std::string& property);

/// The steps that wrote a file with the content that this one has, oldest first.
std::vector<StepId> writersOf(History& history, const std::filesystem::path& file);

} // namespace pvmcp
