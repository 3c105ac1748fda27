#pragma once

#include "scene/Patch.h"

namespace pvmcp {

/// Python that makes a patch's edits to a live pipeline. It needs the preamble.
std::string patchAsPython(const Patch& patch);
std::string patchAsPythonPreamble();
/// What a script needs besides, to make filters as a step does.
std::string soundDefaultsAsPython();

} // namespace pvmcp
