#pragma once

#include "common/Json.h"

/// The results of commands, as compact text within the limits of MCP hosts.
namespace pvmcp {

constexpr std::size_t kTextBytes = 21'000;   ///< Leaves room for notices within 25 KB.
constexpr std::size_t kImageBytes = 500'000; ///< Under 700 KB as base64.
constexpr int kImageSide = 2000;

Json presentStep(const Json& result);
Json presentMove(const Json& result);
Json presentPicture(const Json& result);
Json presentHistory(const Json& result);
Json presentEntry(const Json& result);
Json presentBranches(const Json& result);
Json presentChanges(const Json& result);
Json presentSearch(const Json& result);
Json presentData(const Json& result);

} // namespace pvmcp
