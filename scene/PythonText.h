#pragma once

#include "common/Json.h"

/// Reading and writing Python source, for highlighting, recipes and generated scripts.
namespace pvmcp {

struct PythonToken {
  enum Kind { Other, Name, Keyword, Number, String, Comment };
  Kind kind;
  std::string_view text;
};

/// Splits any text, valid or not, into tokens that add up to it.
std::vector<PythonToken> tokenizePython(std::string_view code);
bool isPythonName(std::string_view text);

/// Source that evaluates to the value, whatever its strings hold.
std::string pythonLiteral(const JsonValue& value);
/// A line `name = value` for each member.
std::string assignments(const JsonValue& values);
/// The text as one comment line, whatever it holds.
std::string pythonComment(const std::string& text);

} // namespace pvmcp
