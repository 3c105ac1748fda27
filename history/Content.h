#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pvmcp {

/// The address of some content. 0 stands for none.
using Hash = std::int64_t;

Hash hashOf(std::string_view bytes);

/// With a `base` that resembles the bytes, only the difference takes room. Unpacking needs the same base,
/// and throws HistoryError for damaged data.
std::string pack(std::string_view bytes, std::string_view base = {});
std::string unpack(std::string_view packed, std::string_view base = {});

} // namespace pvmcp
