#pragma once

#include "common/Files.h"
#include "common/Text.h"

/// Paths with wildcards.
namespace pvmcp {

/// Among stamped files, a name that starts like this is a pattern. Its pieces are the real paths that it matches.
constexpr std::string_view kPatternMark = "pattern:";

/// Absolute, without dots, and without a slash at its end.
std::string plainPath(const std::string& path);
/// Those that are not hidden, in the order in which people count.
Strings namesIn(const fs::path& folder);
/// The files and folders that a pattern with *, **, ? or [] matches, in that order. A plain path stands for itself.
Strings expandPattern(const std::string& pattern);

} // namespace pvmcp
