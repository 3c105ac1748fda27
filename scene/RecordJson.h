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

/// A record's text has these if it has that part, which can be seen without parsing. Another may hold the same words.
constexpr std::string_view kSignOfUnapplied = R"("unapplied":true)";
constexpr std::string_view kSignOfFiles = R"("files":{)";
constexpr std::string_view kSignOfOrigin = R"("origin":{)";

} // namespace pvmcp
