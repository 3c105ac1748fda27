#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pvmcp {

/// Whether a file of this name only points at the files that hold the data, as a .pvd, .vtm or .foam does.
bool mayHavePieces(const std::filesystem::path& file);

/// The folder of the OpenFOAM case that a file stands for, or an empty path.
std::filesystem::path foamCaseOf(const std::filesystem::path& file);

/// The files that it points at, and those that they point at, whether they exist or not. A file that cannot be
/// read or parsed has none: its reader will say what is wrong with it.
std::vector<std::filesystem::path> piecesOf(const std::filesystem::path& file);

/// The times of an OpenFOAM case and the restarts of an Exodus file, which a run adds, as paths from the file's folder.
std::vector<std::string> growingPiecesOf(const std::filesystem::path& file);

} // namespace pvmcp
