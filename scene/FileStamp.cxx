#include "scene/FileStamp.h"

#include "common/Text.h"

namespace pvmcp {
namespace {

JsonValue fingerprintToJson(const Fingerprint& print) {
  const JsonValue nanoseconds = print.nanoseconds ? JsonValue(*print.nanoseconds) : JsonValue();
  const JsonValue details = print.version[0] == 0 ? nanoseconds : JsonValue::array({nanoseconds, print.version});
  return {print.size, print.seconds, details, print.content};
}

Fingerprint fingerprintFromJson(const JsonValue& json) {
  Fingerprint print{json.at(0), json.at(1)};
  if (json.size() > 3 && json[2].is_number())
    print.nanoseconds = json[2];
  if (json.size() > 3 && json[2].is_array()) {
    print.nanoseconds = json[2].at(0);
    json[2].at(1).get_to(print.version);
  }
  print.content = json.size() > 3 ? json[3].get<Hash>() : Hash::None;
  return print;
}

} // namespace

bool Fingerprint::isSameFileAs(const Fingerprint& other) const {
  if (content != Hash::None && other.content != Hash::None)
    return content == other.content;
  // A copy with the same times is the same data. The very same file that has been touched since may not be.
  if (version[0] == other.version[0] && version[1] != other.version[1])
    return false;
  return size == other.size && seconds == other.seconds &&
         (!nanoseconds || !other.nanoseconds || nanoseconds == other.nanoseconds);
}

JsonValue toJson(const FileStamp& stamp) {
  JsonValue json = fingerprintToJson(stamp.file);
  if (stamp.pieces) {
    json.push_back(JsonValue::object());
    for (const auto& [name, piece] : *stamp.pieces)
      json.back()[name] = piece ? fingerprintToJson(*piece) : JsonValue();
  }
  return json;
}

std::optional<FileStamp> fileStampFromJson(const JsonValue& json) {
  if (json.is_null())
    return std::nullopt;
  FileStamp stamp{fingerprintFromJson(json)};
  if (json.size() > 4) {
    stamp.pieces.emplace();
    for (const auto& [name, piece] : json[4].items())
      (*stamp.pieces)[name] = piece.is_null() ? std::nullopt : std::optional(fingerprintFromJson(piece));
  }
  return stamp;
}

std::string describeDifference(const std::optional<FileStamp>& then, const std::optional<FileStamp>& now) {
  if (!then || !now)
    return then ? "is missing" : now ? "was missing then" : "";
  if (!then->file.isSameFileAs(now->file))
    return "has changed";
  if (!then->pieces || then->pieces->empty() || !now->pieces) // A release may not have known this format's pieces.
    return "";
  Strings missing;
  Strings changed;
  Strings gained;
  for (const auto& [name, piece] : *then->pieces) {
    const auto current = now->pieces->find(name);
    const bool exists = current != now->pieces->end() && current->second;
    if (piece && !exists)
      missing.push_back(name);
    else if (exists && !(piece && piece->isSameFileAs(*current->second)))
      changed.push_back(name);
  }
  for (const auto& [name, piece] : *now->pieces)
    if (piece && then->pieces->count(name) == 0)
      gained.push_back(name);
  if (!missing.empty())
    return "has lost its piece " + listed(missing, 3);
  if (!changed.empty())
    return "has changed in its piece " + listed(changed, 3);
  return gained.empty() ? "" : "has gained " + listed(gained, 3);
}

} // namespace pvmcp
