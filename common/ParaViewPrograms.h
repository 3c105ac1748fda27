#pragma once

#include <filesystem>
#include <string>

namespace pvmcp {

/// "paraview" or "pvpython": in PARAVIEW_MCP_BIN, else where the SDK had it, beside our own program, or on PATH.
/// Throws std::runtime_error, saying what to do, if it is not there.
std::filesystem::path paraViewProgram(const std::string& name);
/// The folder that holds our `bin` and `lib`.
std::filesystem::path installationFolder();

} // namespace pvmcp
