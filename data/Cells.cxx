#include "data/Cells.h"

#include <algorithm>

namespace pvmcp {
namespace {

bool isAmong(const std::string& word, std::string_view words) {
  return !contains(word, " ") && contains(words, " " + word + " ");
}

bool isPlainNumber(const std::string& text) {
  std::string_view rest = text;
  const auto skip = [&](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({rest.find_first_not_of(characters), rest.size(), most});
    rest.remove_prefix(count);
    return count;
  };
  const auto skipDigits = [&] { return skip("0123456789", rest.size()); };
  skip("+-", 1);
  if (!rest.empty() && rest[0] > '9')
    return isAmong(lowerCase(rest), " nan inf infinity ");
  std::size_t digits = skipDigits();
  if (skip(".", 1) != 0)
    digits += skipDigits();
  if (skip("eE", 1) != 0) {
    skip("+-", 1);
    if (skipDigits() == 0)
      return false;
  }
  return digits != 0 && rest.empty();
}

} // namespace

std::string withoutFortranExponent(std::string text) {
  std::string respelt = text;
  if (const auto letter = text.find_first_of("dD");
      letter != std::string::npos && text.find_first_of(".+-") != std::string::npos)
    respelt[letter] = 'E';
  else if (text.size() > 5 && contains("+-", text.substr(text.size() - 4, 1)) && contains(text, "."))
    respelt.insert(text.size() - 4, "E"); // Fortran omits the E before a three-digit exponent: 1.0-100.
  return respelt != text && isPlainNumber(respelt) ? respelt : std::move(text);
}

bool lacksExponentLetter(const std::string& text) {
  return text.size() > 5 && contains("+-", text.substr(text.size() - 4, 1)) &&
         withoutFortranExponent(text).size() > text.size();
}

std::string describeMissingExponentLetter(const std::string& text) {
  return fmt::format("{} is taken for a number with a Fortran exponent, {}", text, withoutFortranExponent(text));
}

std::optional<std::string> asNumber(const std::string& given, char mark) {
  const auto withoutPlus = [](std::string number) { return number[0] == '+' ? number.substr(1) : std::move(number); };
  if (mark == '.' && isPlainNumber(given))
    return withoutPlus(given);
  const std::string text = withoutFortranExponent(given);
  const std::size_t wholeEnd = std::min(text.find_first_of({mark, 'e', 'E'}), text.size());
  const std::string groupMarks = mark == '.' ? ", '" : ". '";
  std::string plain;
  std::optional<std::size_t> lastGroup;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at >= wholeEnd || !contains(groupMarks, text.substr(at, 1))) {
      if (text[at] == '.' && mark != '.')
        return std::nullopt;
      plain += text[at] == mark ? '.' : text[at];
      continue;
    }
    const std::string lead = text.substr(0, at).substr(std::min(text.find_first_not_of("+-"), at));
    if (lastGroup ? at - *lastGroup != 4 : lead.empty() || lead.size() > 3 || lead[0] == '0')
      return std::nullopt;
    lastGroup = at;
  }
  return (!lastGroup || wholeEnd - *lastGroup == 4) && isPlainNumber(plain) ? std::optional(withoutPlus(plain))
                                                                            : std::nullopt;
}

bool isNumber(const std::string& text) {
  return asNumber(text, '.') || asNumber(text, ',');
}

bool isMissing(const std::string& text) {
  // Fortran prints stars for a number that does not fit.
  return text.find_first_not_of('*') == std::string::npos ||
         isAmong(lowerCase(text), " na n/a #n/a #div/0! #value! #num! #ref! #name? null none - – — ? ");
}

bool isValue(const std::string& text) {
  const std::size_t start = std::min(text.find_first_not_of("<>=~≤≥ "), text.size());
  return isNumber(text.substr(start)) || !componentsOf(text).empty() ||
         isAmong(lowerCase(text), " nd n.d. bdl <lod <loq <dl ");
}

bool isUnit(const std::string& text) {
  if ((startsWith(text, "[") && endsWith(text, "]")) || (startsWith(text, "(") && endsWith(text, ")")))
    return !isValue(text) && !isNumber(text.substr(1, text.size() - 2));
  std::string spaced = replaced(replaced(text, "²", ""), "³", "");
  std::replace_if(
      spaced.begin(), spaced.end(),
      [](char c) {
        return contains("/*^.-0123456789", {&c, 1});
      },
      ' ');
  const Strings parts = split(trimmed(spaced), ' ');
  return !trimmed(spaced).empty() && std::all_of(parts.begin(), parts.end(), [](const std::string& part) {
    return part.empty() ||
           isAmong(part, " % m mm cm km µm um nm s ms µs min h d yr g mg µg kg t l L ml mL K °C °F degC deg ° rad Pa "
                         "hPa kPa MPa GPa bar psi N kN Nm J kJ W kW MW V mV A mA Hz kHz rpm mol ppm ppb ");
  });
}

Strings componentsOf(const std::string& text) {
  const bool isBracketed = startsWith(text, "(") && endsWith(text, ")");
  if (!isBracketed || (!contains(text, " ") && isNumber(text.substr(1, text.size() - 2))))
    return {};
  std::string spaced = text;
  std::replace_if(
      spaced.begin(), spaced.end(),
      [](char c) {
        return contains("(),\t", {&c, 1});
      },
      ' ');
  Strings numbers = split(spaced, ' ');
  numbers.erase(std::remove(numbers.begin(), numbers.end(), ""), numbers.end());
  return numbers.size() > 1 && std::all_of(numbers.begin(), numbers.end(), isNumber) ? numbers : Strings();
}

} // namespace pvmcp
