#pragma once

#include "common/Files.h"
#include "common/Text.h"

/// A study shares its folders with whatever people put there. Each folder lists the files that the study made in it,
/// and only those are ever removed or overwritten.
namespace pvmcp {

/// Makes an empty folder beside `folder`, in which its next files are written.
fs::path makeDraftOf(const fs::path& folder);

/// Replaces the study's files in `folder` with those of its draft. Throws std::runtime_error, having changed nothing,
/// if that would overwrite someone else's.
void publishDraftOf(const fs::path& folder);

/// Lists these files as the study's, in a folder that a release without such lists has filled.
void adoptFiles(const fs::path& folder, const Strings& names);

bool hasOwnFiles(const fs::path& folder);

} // namespace pvmcp
