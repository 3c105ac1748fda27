#pragma once

#include "common/Enums.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace pvmcp {

using JsonValue = nlohmann::json;

constexpr int kMaxJsonDepth = 64;

/// Serialises without ever failing: bytes that are not UTF-8 become U+FFFD.
std::string dump(const JsonValue& value, int indent = -1);

/// Parses text from outside. A lone surrogate escape, which JSON allows and UTF-8 cannot hold, stays as
/// its six characters. Throws std::invalid_argument for bad or too deeply nested JSON.
JsonValue parseUntrusted(std::string_view text);

/// The member `name`, or null where `object` is no object or lacks it.
const JsonValue& member(const JsonValue& object, std::string_view name);

/// The member `name` if it is a string, else "".
std::string textOf(const JsonValue& object, std::string_view name);

/// Adds the member unless it is null or an empty array, object or string, which keeps replies compact.
void setIfAny(JsonValue& object, const std::string& name, JsonValue value);

} // namespace pvmcp
