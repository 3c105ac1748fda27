#pragma once

#include "common/Enums.h"

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

namespace pvmcp {

bool startsWith(std::string_view text, std::string_view prefix);
bool endsWith(std::string_view text, std::string_view suffix);
bool contains(std::string_view text, std::string_view part);
std::string lowerCase(std::string_view text);
std::string trimmed(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);
Strings split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);

/// "a, b, c and 4 more".
std::string listed(const Strings& names, std::size_t most);
/// The text with "#" for each number, which is the same for texts that differ in their numbers alone.
std::string withoutNumbers(std::string_view text);
/// The positions of texts that differ in their numbers alone, in the order of each group's first.
std::vector<std::vector<std::size_t>> groupsAlike(const Strings& texts);
/// One text for each such group, which names the subjects (first words) of the rest.
Strings foldedAlike(const Strings& texts);
/// "1 step", "2 steps".
std::string counted(std::size_t count, const std::string& noun);
/// The runs of letters and digits, with non-ASCII bytes counted as letters.
Strings words(std::string_view text);
/// "WarpByVector" → "Warp By Vector"; "XMLReader" → "XML Reader".
std::string spacedName(const std::string& name);
/// The text with each long path cut down to its file and its folder: "created …/run_7/figure.png".
std::string withShortPaths(const std::string& text);
/// The first line that is not blank.
std::string firstLine(std::string_view text);
/// At most `bytes` of the text, cut between characters, and an ellipsis if something is missing.
std::string shortened(std::string_view text, std::size_t bytes);
/// About `bytes` of the text, from its two ends, with a line that says how much is missing between.
std::string headAndTail(std::string_view text, std::size_t bytes);
bool isUtf8(std::string_view text);

/// The choices that `wrong` may be a misspelling of, nearest first.
Strings closest(const std::string& wrong, const Strings& choices, std::size_t most = 3);

/// Escapes text for HTML or XML, in content and in quoted attributes.
std::string escapeMarkup(std::string_view text);
std::string toBase64(std::string_view bytes);
std::string fromBase64(std::string_view text);

std::int64_t nowMs();
/// Formats milliseconds since the epoch in the local time zone, as strftime does.
std::string localTime(std::int64_t ms, const char* format);
/// To six digits, or as many more as keep three decimals of a large number, or tell apart numbers that differ by `gap`.
std::string formatNumber(double value, double gap = 0);
/// "12 ms", "3.4 s".
std::string formatDuration(double ms);

} // namespace pvmcp
