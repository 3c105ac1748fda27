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
/// Both of those.
Subject subjectFor(vtkSMProxy* proxy);
/// A statement that sets one of its properties.
std::string codeToSet(vtkSMProxy* proxy, const std::string& property, const JsonValue& value);
/// ", FindView('RenderView2')" for a call that takes a view, or "" where there is only one.
std::string viewArgument(vtkSMProxy* view);
/// "[-10,10,-10,10,0,0]".
std::string boundsInWords(const vtkBoundingBox& bounds);

} // namespace pvmcp
