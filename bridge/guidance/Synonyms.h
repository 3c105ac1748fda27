#pragma once

#include "common/Text.h"

namespace pvmcp {

/// For a word of the trade in lower case, what ParaView's documentation or the examples call it: "quiver" gives
/// "glyph". A phrase of several words matches only as a whole.
Strings synonymsOf(const std::string& word);

} // namespace pvmcp
