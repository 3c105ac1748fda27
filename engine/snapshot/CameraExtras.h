#pragma once

#include "scene/Record.h"

class vtkSMProxy;

namespace pvmcp {

/// Empty for a view whose only camera is as a new one in these respects, and for any other proxy.
CameraExtras cameraExtrasOf(vtkSMProxy* view);
void setCameraExtras(vtkSMProxy* view, const CameraExtras& extras);

} // namespace pvmcp
