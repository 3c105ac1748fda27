#pragma once

#include "server/mcp/ParaViewLink.h"

namespace pvmcp {

/// With `basic`, only the first three: code, inspection and screenshots.
std::vector<Tool> makeTools(ParaViewLinks& links, bool basic);
std::string makeInstructions(bool basic);

} // namespace pvmcp
