#pragma once

#include "bridge/wire/CommandSpec.h"
#include "server/mcp/ParaViewLinks.h"

namespace pvmcp {

/// The tool that a spec describes. It refuses arguments that are unknown or missing, and names the right ones.
Tool makeTool(const CommandSpec& spec, std::function<JsonValue(ToolCall&)> run);
/// One for each command whose spec names a tool.
std::vector<Tool> makeCommandTools(ParaViewLinks& links);

} // namespace pvmcp
