#pragma once

#include "scene/Patch.h"

namespace pvmcp {

/// Python that makes a patch's edits to a live pipeline. It needs the preamble.
std::string patchAsPython(const Patch& patch);
std::string patchAsPythonPreamble();
/// Python that gives new filters in an exported script the same defaults that they get in a step.
std::string soundDefaultsAsPython();

} // namespace pvmcp
