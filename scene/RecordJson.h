#pragma once

#include "common/Json.h"
#include "scene/Record.h"

/// Records in the form that docs/storage.md describes. Nothing else knows it.
namespace pvmcp {

void to_json(JsonValue& json, const Reference& reference);
void from_json(const JsonValue& json, Reference& reference);
void to_json(JsonValue& json, const Element& element);
void from_json(const JsonValue& json, Element& element);
void to_json(JsonValue& json, const ProxyRecord& record);
void from_json(const JsonValue& json, ProxyRecord& record);
void to_json(JsonValue& json, const SessionRecord& record);
void from_json(const JsonValue& json, SessionRecord& record);

/// These answer without parsing. They may say yes where a record only holds the same words.
bool mayBeUnapplied(std::string_view recordText);
bool mayHaveFiles(std::string_view recordText);
bool mayHaveOrigin(std::string_view recordText);

} // namespace pvmcp
