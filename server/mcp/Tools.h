#pragma once

#include "server/mcp/ParaViewLink.h"

namespace pvmcp {

/// With `basic`, only the first three: code, inspection and screenshots.
std::vector<Tool> makeTools(ParaViewLink& link, bool basic);
std::string makeInstructions(bool basic);

} // namespace pvmcp
