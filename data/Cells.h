#pragma once

#include "common/Text.h"

#include <optional>

namespace pvmcp {

/// What the text of one cell of a table may be.

/// The number as every ParaView reads it, if that is what the text is where `mark` is the decimal mark.
std::optional<std::string> asNumber(const std::string& text, char mark);
/// With either decimal mark.
bool isNumber(const std::string& text);
/// "1.5D+03" or "0.58-104" with the E that others expect; any other text as it is.
std::string withoutFortranExponent(std::string text);

/// Whether it is like "0.58-104". That is a number to Fortran, but it may also be a range.
bool lacksExponentLetter(const std::string& text);
std::string describeMissingExponentLetter(const std::string& text);

bool isMissing(const std::string& text);
/// A number, or what stands for a measurement: "<0.01", "n.d.".
bool isValue(const std::string& text);
bool isUnit(const std::string& text);
/// The numbers of "(1 2 3)" or "((1 2) (3 4))". None for any other text; "(5)" is an accountant's minus.
Strings componentsOf(const std::string& text);

} // namespace pvmcp
