#include "scene/PythonText.h"

#include "common/Text.h"

#include <cctype>

namespace pvmcp {
namespace {

constexpr std::string_view kKeywords =
    " False None True and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield ";

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isNamePart(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || c == '_' || std::isalnum(byte);
}

std::size_t endOfString(std::string_view code, std::size_t quote) {
  const std::string triple(3, code[quote]);
  const std::string closing = startsWith(code.substr(quote), triple) ? triple : triple.substr(0, 1);
  for (std::size_t at = quote + closing.size(); at < code.size(); at += code[at] == '\\' ? 2 : 1) {
    if (startsWith(code.substr(at), closing))
      return at + closing.size();
    if (closing.size() == 1 && code[at] == '\n')
      return at;
  }
  return code.size();
}

PythonToken firstToken(std::string_view code) {
  if (code[0] == '#')
    return {PythonToken::Comment, code.substr(0, code.find('\n'))};
  const bool isNumber = isDigit(code[0]) || (code[0] == '.' && code.size() > 1 && isDigit(code[1]));
  const auto continuesNumber = [&](std::size_t at) {
    return code[at] == '.' || ((code[at] == '-' || code[at] == '+') && (code[at - 1] == 'e' || code[at - 1] == 'E'));
  };
  std::size_t end = 0;
  while (end < code.size() && (isNamePart(code[end]) || (isNumber && continuesNumber(end))))
    ++end;
  const std::string_view word = code.substr(0, end);
  if (isNumber)
    return {PythonToken::Number, word};
  if (end < code.size() && (code[end] == '"' || code[end] == '\'') &&
      word.find_first_not_of("rbfuRBFU") == std::string_view::npos)
    return {PythonToken::String, code.substr(0, endOfString(code, end))};
  if (word.empty())
    return {PythonToken::Other, code.substr(0, 1)};
  return {contains(kKeywords, " " + std::string(word) + " ") ? PythonToken::Keyword : PythonToken::Name, word};
}

} // namespace

std::vector<PythonToken> tokenizePython(std::string_view code) {
  std::vector<PythonToken> tokens;
  while (!code.empty()) {
    tokens.push_back(firstToken(code));
    code.remove_prefix(tokens.back().text.size());
  }
  return tokens;
}

bool isPythonName(std::string_view text) {
  const std::vector<PythonToken> tokens = tokenizePython(text);
  return tokens.size() == 1 && tokens[0].kind == PythonToken::Name;
}

std::string pythonLiteral(const JsonValue& value) {
  if (value.is_null())
    return "None";
  if (value.is_boolean())
    return value == true ? "True" : "False";
  if (!value.is_structured())
    return dump(value); // JSON's numbers and string escapes are all valid Python.
  Strings parts;
  for (const auto& [name, part] : value.items())
    parts.push_back((value.is_object() ? dump(name) + ": " : "") + pythonLiteral(part));
  return value.is_object() ? "{" + join(parts, ", ") + "}" : "[" + join(parts, ", ") + "]";
}

std::string assignments(const JsonValue& values) {
  std::string code;
  for (const auto& [name, value] : values.items())
    code += firstLine(name) + " = " + pythonLiteral(value) + "\n";
  return code;
}

std::string pythonComment(const std::string& text) {
  std::string line = "# " + text;
  std::replace_if(
      line.begin(), line.end(), [](char c) { return static_cast<unsigned char>(c) < 0x20; }, ' ');
  return line + "\n";
}

} // namespace pvmcp
