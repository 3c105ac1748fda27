#pragma once

#include "engine/Proxies.h"

#include <vtkBoundingBox.h>

namespace pvmcp {

/// For hints: how they name things, and the code that reaches them.

/// "Clip1", "Clip1 display", "Clip1.ClipType", "the Temp legend".
std::string subjectOf(vtkSMProxy* proxy);
/// The array that a color map is for.
std::string arrayOfMap(vtkSMProxy* map);
/// An expression for the proxy, such as "GetDisplayProperties(FindSource('Clip1'))". "" if there is none.
std::string codeFor(vtkSMProxy* proxy);
/// A statement that sets one of its properties.
std::string codeToSet(vtkSMProxy* proxy, const std::string& property, const JsonValue& value);
/// One that colors a display by an array.
std::string codeToColor(vtkSMProxy* display, const std::string& array, bool isOfCells);
/// ", FindView('RenderView2')" for a call that takes a view, or "" where there is only one.
std::string viewArgument(vtkSMProxy* view);
/// The end of a hint: " Mend: `code`".
std::string mend(const std::string& code);

/// "37.3531 to 276.829".
std::string rangeInWords(double low, double high);
/// "[-10, 10, -10, 10, 0, 0]", in Python.
std::string boundsInWords(const vtkBoundingBox& bounds);
JsonValue roundedAll(const double* values, int count);
/// Ranges, or bounds, each with as many digits as tell its ends apart.
JsonValue roundedPairs(const double* ends, int pairs);
/// To three digits, which is all that a suggestion needs.
double roughly(double value);

} // namespace pvmcp
