#pragma once

#include "server/mcp/McpServer.h"

namespace pvmcp {

/// Steps, their pictures and the report as resources, and with `hasRecipes` those as prompts. They are read from the
/// history on disk, so that they need no ParaView and never wait for one.
Methods makeLibrary(bool hasRecipes);

} // namespace pvmcp
