#pragma once

#include "common/Text.h"

#include <filesystem>

namespace pvmcp {

/// "paraview" or "pvpython": in PARAVIEW_MCP_BIN, else where the SDK had it, beside our own program, or on PATH.
/// Throws std::runtime_error, saying what to do, if it is not there.
std::filesystem::path paraViewProgram(const std::string& name);
/// The folder that holds our `bin` and `lib`.
std::filesystem::path installationFolder();

/// Runs a script in a pvpython of its own, and gives the content of the `result` file that it writes.
/// `whileWaiting` is called often, and may throw to end it. Throws std::invalid_argument, with `failure` and what it
/// printed, if there is no such file or ten minutes have passed.
std::string runPvpython(const std::filesystem::path& script, const Strings& arguments,
                        const std::filesystem::path& result, const std::string& failure,
                        const std::function<void()>& whileWaiting);

} // namespace pvmcp
