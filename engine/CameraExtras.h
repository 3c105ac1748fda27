#pragma once

#include "common/Json.h"

class vtkSMProxy;

/// What a render view's cameras hold beyond the view's properties: lists of numbers, by name.
namespace pvmcp {

/// Null for a view whose only camera is as a new one in these respects, and for any other proxy.
Json cameraExtrasOf(vtkSMProxy* view);
void setCameraExtras(vtkSMProxy* view, const Json& extras);

} // namespace pvmcp
