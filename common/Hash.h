#pragma once

#include <cstdint>
#include <string_view>

namespace pvmcp {

/// The address of some content.
enum class Hash : std::int64_t { None };

/// Never `None`.
Hash hashOf(std::string_view bytes);

} // namespace pvmcp
