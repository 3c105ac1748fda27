#pragma once

#include "common/Json.h"
#include "common/Text.h"

/// How findings name things, write numbers and spell the Python that mends them.
namespace pvmcp {

using Range = std::array<double, 2>;
using Vector = std::array<double, 3>;

/// A proxy, as a finding refers to it.
struct Subject {
  std::string name; ///< "Clip1 display".
  std::string code; ///< "GetDisplayProperties(FindSource('Clip1'))".

  /// A Python statement that sets one of its properties.
  std::string set(const std::string& property, const JsonValue& value) const;
};

/// A Python string, in single quotes if that needs no escape.
std::string pythonString(const std::string& text);
/// A Python statement that colors a display by an array.
std::string codeToColor(const Subject& display, const std::string& array, bool isCellArray);

/// As `formatNumber` rounds it. A number that JSON lacks, such as NaN, becomes text.
JsonValue rounded(double value, double gap = 0);
JsonValue roundedAll(const double* values, int count);
/// Ranges or bounds, each with as many digits as tell its ends apart.
JsonValue roundedPairs(const double* ends, int pairs);
/// To three digits, which is enough for a suggested value.
double roughly(double value);

/// "37.3531 to 276.829".
std::string rangeInWords(const Range& range);
/// "[1,0,0.5]".
std::string vectorInWords(const Vector& vector);
/// "[-10,10,-10,10,0,0]".
std::string boundsInWords(const double* bounds);

} // namespace pvmcp
