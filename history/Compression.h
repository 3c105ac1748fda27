#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pvmcp {

/// With a `base` that resembles the bytes, only the difference takes room. Unpacking needs the same base,
/// and throws HistoryError for damaged data.
std::string pack(std::string_view bytes, std::string_view base = {});
std::string unpack(std::string_view packed, std::string_view base = {});
/// What that would give, without doing it. Huge for damaged data.
std::uint64_t unpackedSize(std::string_view packed);

} // namespace pvmcp
