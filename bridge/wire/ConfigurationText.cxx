#include "bridge/wire/ConfigurationText.h"

#include "common/Text.h"

#include <toml++/toml.h>

#include <sstream>

namespace pvmcp {
namespace {

using Ordered = nlohmann::ordered_json;

constexpr const char* kJsonSpace = " \t\r\n";

/// Just after the string that starts here.
std::size_t endOfString(const std::string& text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"';)
    at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// With spaces for the comments and trailing commas that editors allow, so that all else keeps its place.
std::string asPlainJson(std::string text) {
  std::size_t comma = std::string::npos;
  for (std::size_t at = text.find_first_not_of(kJsonSpace); at < text.size();
       at = text.find_first_not_of(kJsonSpace, at)) {
    const bool isToLineEnd = text.compare(at, 2, "//") == 0;
    if (isToLineEnd || text.compare(at, 2, "/*") == 0) {
      const std::size_t end = std::min(text.find(isToLineEnd ? "\n" : "*/", at + 2), text.size());
      const std::size_t length = std::min(end + (isToLineEnd ? 0 : 2), text.size()) - at;
      text.replace(at, length, length, ' ');
      continue;
    }
    if ((text[at] == '}' || text[at] == ']') && comma != std::string::npos)
      text[comma] = ' ';
    comma = text[at] == ',' ? at : std::string::npos;
    at = text[at] == '"' ? endOfString(text, at) : at + 1;
  }
  return text;
}

/// Where the object starts and ends that is the member `key` of the object which starts at `at`.
std::pair<std::size_t, std::size_t> spanOfMember(const std::string& json, std::size_t at, const std::string& key) {
  std::size_t start = 0;
  bool isMeant = false;
  for (int depth = 0;; ++at) {
    at = json.find_first_of("\"{}[]", at);
    if (json.at(at) == '"') {
      const std::size_t end = endOfString(json, at);
      isMeant = depth == 1 ? Ordered::parse(json.substr(at, end - at)) == key : isMeant;
      at = end - 1;
    } else if (json[at] == '{' || json[at] == '[') {
      start = ++depth == 2 ? at : start;
    } else if (--depth == 1 && isMeant) {
      return {start, at + 1};
    }
  }
}

Ordered entryOf(const Ordered& whole, const std::string& section, const std::string& name) {
  const Ordered* at = &whole;
  for (const std::string& key : {section, name})
    if (at && at->is_object())
      at = at->contains(key) ? &(*at)[key] : nullptr;
  if (at && !at->is_object())
    throw std::invalid_argument(fmt::format("{}.{} in it is not of the expected shape", section, name));
  return at ? *at : Ordered::object();
}

Ordered parseJsonWithComments(const std::string& text) {
  try {
    const std::string plain = asPlainJson(text);
    return trimmed(plain).empty() ? Ordered::object() : Ordered::parse(plain);
  } catch (const Ordered::parse_error& error) {
    throw std::invalid_argument(fmt::format("it is not JSON ({})", error.what()));
  }
}

toml::table parseToml(const std::string& text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(
        fmt::format("it is not TOML ({}, line {})", error.description(), error.source().begin.line));
  }
}

Ordered jsonOf(const toml::table& table) {
  std::ostringstream text;
  text << toml::json_formatter(table);
  return Ordered::parse(text.str());
}

/// TOML writes strings, numbers and lists as JSON does.
std::string tomlValue(const Ordered& value) {
  if (!value.is_object())
    return value.dump();
  Strings members;
  for (const auto& [key, member] : value.items())
    members.push_back(Ordered(key).dump() + " = " + member.dump());
  return "{ " + join(members, ", ") + " }";
}

/// Sets one key of a table that has a heading of its own.
void setTomlKey(Strings& lines, const toml::table& table, const std::string& key, const Ordered& value) {
  const std::string ending = !lines.empty() && endsWith(lines[0], "\r") ? "\r" : "";
  const toml::node* old = table.get(key);
  auto at = lines.begin() + (old ? old->source().begin.line - 1 : table.source().begin.line);
  if (old)
    at = lines.erase(at, lines.begin() + old->source().end.line);
  lines.insert(at, key + " = " + tomlValue(value) + ending);
}

} // namespace

Ordered jsonEntry(const std::string& text, const std::string& section, const std::string& name) {
  return entryOf(parseJsonWithComments(text), section, name);
}

std::string withJsonEntry(std::string text, const std::string& section, const std::string& name, const Ordered& entry) {
  if (trimmed(asPlainJson(text)).empty())
    text += text.empty() || endsWith(text, "\n") ? "{}\n" : "\n{}\n";
  const Ordered whole = parseJsonWithComments(text);
  const std::string plain = asPlainJson(text);
  const std::string lineEnd = contains(text, "\r\n") ? "\r\n" : "\n";
  const auto insertInto = [&](std::size_t brace, const std::string& key, const Ordered& value,
                              const std::string& outer) {
    const bool isEmpty = plain[plain.find_first_not_of(kJsonSpace, brace + 1)] == '}';
    const std::string member = "\n" + Ordered(key).dump() + ": " + value.dump(2);
    return text.insert(brace + 1, replaced(member, "\n", lineEnd + outer + "  ") + (isEmpty ? lineEnd + outer : ","));
  };
  if (!whole.contains(section))
    return insertInto(plain.find('{'), section, {{name, entry}}, "");
  const std::size_t servers = spanOfMember(plain, plain.find('{'), section).first;
  if (!whole[section].contains(name))
    return insertInto(servers, name, entry, "  ");
  const auto [start, end] = spanOfMember(plain, servers, name);
  return whole[section][name] == entry
             ? text
             : text.replace(start, end - start, replaced(entry.dump(2), "\n", lineEnd + "    "));
}

Ordered tomlEntry(const std::string& text, const std::string& section, const std::string& name) {
  return entryOf(jsonOf(parseToml(text)), section, name);
}

std::string withTomlEntry(const std::string& text, const std::string& section, const std::string& name,
                          const Ordered& entry) {
  JsonValue wanted = jsonOf(parseToml(text));
  const JsonValue old = member(member(wanted, section), name);
  Strings lines = split(text, '\n');
  if (old.is_null())
    lines.push_back(fmt::format("{}[{}.{}]", lines.empty() ? "" : "\n", section, name));
  const auto set = [&](const Strings& path, const std::string& key, const Ordered& value) {
    const toml::table whole = parseToml(join(lines, "\n") + "\n");
    const toml::table* table = &whole;
    for (const std::string& part : path)
      table = (*table)[part].as_table();
    setTomlKey(lines, *table, key, value);
  };
  const toml::table original = parseToml(text);
  for (const auto& [key, value] : entry.items()) {
    const toml::table* inner = original[section][name][key].as_table();
    if (inner && !inner->is_inline()) {
      for (const auto& [innerKey, innerValue] : value.items())
        if (member(old[key], innerKey) != JsonValue(innerValue))
          set({section, name, key}, innerKey, innerValue);
    } else if (member(old, key) != JsonValue(value)) {
      set({section, name}, key, value);
    }
  }
  std::string edited = join(lines, "\n") + "\n";
  wanted[section][name] = entry;
  if (JsonValue(jsonOf(parseToml(edited))) != wanted)
    throw std::invalid_argument("its entry for " + name + " is not a table of its own");
  return edited;
}

} // namespace pvmcp
