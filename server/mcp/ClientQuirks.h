#pragma once

#include "common/Json.h"

/// What some MCP clients do to our messages, and how we allow for it. Each takes the name that a client gives itself.
namespace pvmcp {

/// A property's description, after its range and its default: "(1 to 200, default 10) The number of bins."
std::string descriptionWithBounds(const JsonValue& property);
/// Codex drops `default`, `minimum` and `maximum` from a schema, so it gets them in words.
JsonValue toolDefinitionFor(const std::string& client, JsonValue definition);
/// Gemini CLI turns a failed call's whole result into text, so that a picture would fill its context with base64.
JsonValue toolResultFor(const std::string& client, JsonValue result);

} // namespace pvmcp
