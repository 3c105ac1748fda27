#pragma once

#include "common/Json.h"

/// The results of commands, as compact text within the limits of MCP hosts.
namespace pvmcp {

constexpr std::size_t kTextBytes = 21'000;   ///< Leaves room for notices within 25 KB.
constexpr std::size_t kImageBytes = 500'000; ///< Under 700 KB as base64.
constexpr int kImageSide = 2000;

JsonValue presentStep(const JsonValue& result);
JsonValue presentMove(const JsonValue& result);
JsonValue presentVariants(const JsonValue& result);
JsonValue presentPicture(const JsonValue& result);
JsonValue presentHistory(const JsonValue& result);
JsonValue presentEntry(const JsonValue& result);
JsonValue presentBranches(const JsonValue& result);
JsonValue presentChanges(const JsonValue& result);
JsonValue presentSearch(const JsonValue& result);
JsonValue presentData(const JsonValue& result);

} // namespace pvmcp
