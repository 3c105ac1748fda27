#include "common/Text.h"

#include "common/platform/Platform.h"

#include <fmt/ranges.h>
#include <utf8/core.h>

#include <cctype>
#include <chrono>
#include <cmath>
#include <numeric>

namespace pvmcp {
namespace {

constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool continuesCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::size_t characterStart(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && continuesCharacter(text[at]))
    --at;
  return at;
}

std::size_t editDistance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({substitution, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

} // namespace

bool startsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

bool endsWith(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& c : result)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string trimmed(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos)
    return {};
  return std::string(text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (from.empty() || !contains(text, from))
    return text;
  std::string result;
  std::size_t copied = 0;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, copied)) {
    result.append(text, copied, at - copied).append(to);
    copied = at + from.size();
  }
  return result.append(text, copied);
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string listed(const Strings& names, std::size_t most) {
  if (names.size() <= most)
    return join(names, ", ");
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(most)}, ", "),
                     names.size() - most);
}

std::string withoutNumbers(std::string_view text) {
  std::string shape;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto isDigit = [&](std::size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
    const bool isInNumber = endsWith(shape, "#");
    const bool isExponent =
        text[at] == 'e' && (isDigit(at + 1) || (isDigit(at + 2) && contains("+-", text.substr(at + 1, 1))));
    if (isDigit(at) || (contains("+-", text.substr(at, 1)) && isDigit(at + 1)))
      shape += isInNumber ? "" : "#";
    else if (!isInNumber || !(isExponent || (text[at] == '.' && isDigit(at + 1))))
      shape += text[at];
  }
  return shape;
}

std::vector<std::vector<std::size_t>> groupsAlike(const Strings& texts) {
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::string, std::size_t> groupOf;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto [group, isNew] = groupOf.emplace(withoutNumbers(texts[i]), groups.size());
    (isNew ? groups.emplace_back() : groups[group->second]).push_back(i);
  }
  return groups;
}

Strings foldedAlike(const Strings& texts) {
  const auto subjectOf = [&](std::size_t i) { return texts[i].substr(0, texts[i].find_first_of(" :")); };
  Strings folded;
  for (const std::vector<std::size_t>& group : groupsAlike(texts)) {
    std::set<std::string> distinct{texts[group[0]]};
    Strings subjects;
    for (const std::size_t i : group)
      if (distinct.insert(texts[i]).second && subjectOf(i) != subjectOf(group[0]))
        subjects.push_back(subjectOf(i));
    folded.push_back(texts[group[0]]);
    if (!subjects.empty())
      folded.back() += " (Likewise " + listed(subjects, 12) + ".)";
    else if (distinct.size() > 1)
      folded.back() += fmt::format(" (And {} more like it.)", distinct.size() - 1);
  }
  return folded;
}

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Strings words(std::string_view text) {
  Strings result(1);
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte))
      result.back() += c;
    else if (!result.back().empty())
      result.emplace_back();
  }
  if (result.back().empty())
    result.pop_back();
  return result;
}

std::string spacedName(const std::string& name) {
  const auto isUpper = [&](std::size_t at) {
    return at < name.size() && std::isupper(static_cast<unsigned char>(name[at]));
  };
  std::string spaced;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && isUpper(at) && (!isUpper(at - 1) || (at + 1 < name.size() && !isUpper(at + 1))))
      spaced += ' ';
    spaced += name[at];
  }
  return spaced;
}

std::string withShortPaths(const std::string& text) {
  Strings parts = split(text, ' ');
  for (std::string& part : parts) {
    const std::size_t first = part.find_first_of("/\\");
    const std::size_t last = part.find_last_of("/\\");
    if (last == first || contains(part, "://"))
      continue;
    if (const std::size_t folder = part.find_last_of("/\\", last - 1); folder - first > 3)
      part.replace(first, folder - first, "…");
  }
  return join(parts, " ");
}

std::string firstLine(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return trimmed(text.substr(0, text.find_first_of("\r\n")));
}

std::string shortened(std::string_view text, std::size_t bytes) {
  return text.size() <= bytes ? std::string(text) : std::string(text.substr(0, characterStart(text, bytes))) + "…";
}

std::string headAndTail(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes)
    return std::string(text);
  const std::size_t head = characterStart(text, bytes / 2);
  const std::size_t tail = characterStart(text, text.size() - bytes / 2);
  return fmt::format("{}\n[… {} bytes cut …]\n{}", text.substr(0, head), tail - head, text.substr(tail));
}

bool isUtf8(std::string_view text) {
  return utf8::is_valid(text.begin(), text.end());
}

Strings closest(const std::string& wrong, const Strings& choices, std::size_t most) {
  const std::string sought = lowerCase(wrong.substr(0, 100));
  std::vector<std::pair<double, std::string>> ranked;
  for (const std::string& choice : choices) {
    const std::string candidate = lowerCase(choice);
    const std::size_t shorter = std::min(sought.size(), candidate.size());
    const std::size_t longer = std::max({sought.size(), candidate.size(), std::size_t{1}});
    double distance = static_cast<double>(editDistance(sought, candidate)) / static_cast<double>(longer);
    // "Temperature" for "Temp", and "viridis_x" for "Viridis (matplotlib)", are far apart letter by letter.
    const auto prefix = static_cast<std::size_t>(
        std::mismatch(sought.begin(), sought.end(), candidate.begin(), candidate.end()).first - sought.begin());
    if (shorter >= 3 && (prefix >= 6 || contains(sought, candidate) || contains(candidate, sought)))
      distance *= 0.5;
    if (distance <= 0.45)
      ranked.emplace_back(distance, choice);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
  Strings result;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i)
    result.push_back(ranked[i].second);
  return result;
}

std::string escapeMarkup(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (contains("&<>\"'\n\r\t", {&c, 1}))
      result += fmt::format("&#{};", byte);
    else if (byte < 0x20)
      result += "\uFFFD"; // XML has no way to write these.
    else
      result += c;
  }
  return result;
}

std::string toBase64(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < 3; ++i)
      group = group << 8U | (i < count ? static_cast<unsigned char>(bytes[at + i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? kBase64[group >> (18 - 6 * i) & 0x3FU] : '=';
  }
  return text;
}

std::string fromBase64(std::string_view text) {
  std::string bytes;
  unsigned group = 0;
  unsigned bits = 0;
  for (const char c : text) {
    const auto digit = kBase64.find(c);
    if (digit == std::string_view::npos)
      continue;
    group = group << 6U | static_cast<unsigned>(digit);
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      bytes += static_cast<char>(group >> bits & 0xFFU);
    }
  }
  return bytes;
}

std::int64_t nowMs() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

std::string localTime(std::int64_t ms, const char* format) {
  const std::tm time = platform::toLocalTime(ms / 1000);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &time)};
}

std::string formatNumber(double value, double gap) {
  const double size = std::isfinite(value) ? std::abs(value) : 0;
  const double whole = size >= 1e4 && size < 1e9 ? std::ceil(std::log10(size)) + 3 : 0;
  const double apart = gap > 0 && size > 0 ? std::ceil(std::log10(size / gap)) + 3 : 0;
  return fmt::format("{:.{}g}", value, static_cast<int>(std::clamp(std::max(whole, apart), 6.0, 16.0)));
}

std::string formatDuration(double ms) {
  if (ms < 999.5)
    return fmt::format("{} ms", std::lround(std::max(ms, 1.0)));
  const long tenths = std::lround(ms / 100);
  return fmt::format("{}.{} s", tenths / 10, tenths % 10);
}

} // namespace pvmcp
