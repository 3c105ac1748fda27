#pragma once

#include "common/Files.h"
#include "common/Json.h"
#include "data/DataFiles.h"

namespace pvmcp {

/// The file, or the pattern of a series, through which a folder's data is opened. The folder itself if a reader takes
/// that. Throws std::invalid_argument if there is none, or no one.
std::string entryOfFolder(DataFiles& server, const fs::path& folder);

/// The folder of the OpenFOAM case that a file stands for, or an empty path.
fs::path foamCaseOf(const fs::path& file);
/// The reader's properties that give all of a case's times.
JsonValue propertiesOfFoamCase(DataFiles& server, const fs::path& folder, Strings& notes);

/// What is easily missed in it: its last time, and a pressure that is not in Pa.
Strings notesOnFoamCase(DataFiles& server, const fs::path& folder);
/// What the reader will not find in it.
Strings warningsAboutFoamCase(DataFiles& server, const std::filesystem::path& folder);

bool isDicomFolder(DataFiles& server, const std::filesystem::path& folder);

} // namespace pvmcp
