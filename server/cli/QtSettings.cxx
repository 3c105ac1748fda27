#include "server/cli/QtSettings.h"

#include "common/Text.h"

#include <utf8.h>

namespace pvmcp {
namespace {

constexpr std::string_view kEscaped = "\a\b\f\n\r\t\v\"\\";
constexpr std::string_view kEscapeLetters = "abfnrtv\"\\";
constexpr const char* kHexDigits = "0123456789abcdefABCDEF";

std::u16string unitsOf(const std::string& text) {
  std::u16string units;
  utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  return units;
}

std::string escapedKey(const std::string& key) {
  std::string text;
  for (const unsigned unit : unitsOf(key)) {
    if (unit == '/' || unit == '\\')
      text += '\\';
    else if (unit < 0x80 && (std::isalnum(static_cast<int>(unit)) || unit == '_' || unit == '-' || unit == '.'))
      text += static_cast<char>(unit);
    else
      text += unit <= 0xFF ? fmt::format("%{:02X}", unit) : fmt::format("%U{:04X}", unit);
  }
  return text;
}

/// All in ASCII, since Qt 5 reads other bytes as Latin-1 and Qt 6 as UTF-8.
std::string escapedValue(const std::string& value) {
  std::string text = "\"";
  bool isAfterNumber = false; // Which would take a following digit for its own.
  for (const unsigned unit : unitsOf(value)) {
    const std::size_t letter = unit < 0x80 ? kEscaped.find(static_cast<char>(unit)) : std::string_view::npos;
    isAfterNumber = letter == std::string_view::npos &&
                    (unit < 0x20 || unit >= 0x7F || (isAfterNumber && std::isxdigit(static_cast<int>(unit))));
    if (isAfterNumber)
      text += fmt::format("\\x{:x}", unit);
    else
      text += letter == std::string_view::npos ? std::string{static_cast<char>(unit)}
                                               : std::string{'\\', kEscapeLetters[letter]};
  }
  return text + '"';
}

std::string unescapedValue(const std::string& text) {
  std::u16string units;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t special = std::min(text.find_first_of("\"\\", at), text.size());
    units += unitsOf(text.substr(at, special - at));
    at = special + 1;
    if (at >= text.size() || text[special] == '"')
      continue;
    if (text[at] == 'x') {
      const std::size_t end = std::min(text.find_first_not_of(kHexDigits, at + 1), text.size());
      units += static_cast<char16_t>(std::stoul(text.substr(at + 1, end - at - 1), nullptr, 16));
      at = end;
    } else {
      const std::size_t letter = kEscapeLetters.find(text[at]);
      units += static_cast<char16_t>(letter == std::string_view::npos ? text[at] : kEscaped[letter]);
      ++at;
    }
  }
  std::string value;
  utf8::utf16to8(units.begin(), units.end(), std::back_inserter(value));
  return value;
}

/// Where the value starts, and its length.
std::optional<std::pair<std::size_t, std::size_t>> findValue(const std::string& file, const std::string& section,
                                                             const std::string& key) {
  const std::string lead = "\n" + escapedKey(key) + "=";
  const std::size_t heading = file.find("[" + section + "]");
  const std::size_t line = file.find(lead, heading);
  if (line >= file.find("\n[", heading))
    return std::nullopt;
  const std::size_t start = line + lead.size();
  return std::pair(start, std::min(file.find_first_of("\r\n", start), file.size()) - start);
}

} // namespace

std::optional<std::string> qtSetting(const std::string& file, const std::string& section, const std::string& key) {
  const auto place = findValue(file, section, key);
  return place ? std::optional(unescapedValue(file.substr(place->first, place->second))) : std::nullopt;
}

std::string withQtSetting(std::string file, const std::string& section, const std::string& key,
                          const std::string& value) {
  if (const auto place = findValue(file, section, key))
    return file.replace(place->first, place->second, escapedValue(value));
  const std::string heading = "[" + section + "]";
  if (!contains(file, heading))
    file += (file.empty() ? "" : "\n") + heading + "\n";
  return file.insert(file.find(heading) + heading.size(), "\n" + escapedKey(key) + "=" + escapedValue(value));
}

} // namespace pvmcp
