#include "server/mcp/ClientQuirks.h"

#include "common/Text.h"

namespace pvmcp {

std::string descriptionWithBounds(const JsonValue& property) {
  Strings facts;
  if (property.contains("maximum"))
    facts.push_back(dump(property["minimum"]) + " to " + dump(property["maximum"]));
  if (property.contains("default"))
    facts.push_back("default " + dump(property["default"]));
  return trimmed((facts.empty() ? "" : "(" + join(facts, ", ") + ") ") + textOf(property, "description"));
}

JsonValue toolDefinitionFor(const std::string& client, JsonValue definition) {
  if (startsWith(client, "codex"))
    for (JsonValue& property : definition["inputSchema"]["properties"])
      setIfAny(property, "description", descriptionWithBounds(property));
  return definition;
}

JsonValue toolResultFor(const std::string& client, JsonValue result) {
  if (startsWith(client, "gemini") && member(result, "isError") == true) {
    JsonValue& content = result["content"];
    const auto isPicture = [](const JsonValue& part) { return part["type"] == "image"; };
    eraseIf(content, isPicture);
  }
  return result;
}

} // namespace pvmcp
