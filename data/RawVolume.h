#pragma once

#include "common/Files.h"
#include "common/Json.h"

namespace pvmcp {

/// What to tell whoever gives a raw volume without its size and type, or with wrong ones. "" if they fit the file.
std::string faultOfRawVolume(const fs::path& file, std::uintmax_t bytes, const JsonValue& properties);

/// ParaView 6.1 has `Dimensions` and `MinimumIndex` in the place of `DataExtent`. This gives the properties with the
/// latter, whichever they had.
JsonValue withDataExtent(JsonValue properties);

/// Python that gives `reader` this extent in any ParaView.
std::string codeToSetExtent(const JsonValue& extent);

} // namespace pvmcp
