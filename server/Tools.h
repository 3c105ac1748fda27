#pragma once

#include "server/Link.h"

namespace pvmcp {

/// With `basic`, only the first three: code, inspection and screenshots.
std::vector<Tool> makeTools(Link& link, bool basic);
std::string makeInstructions(bool basic);

} // namespace pvmcp
