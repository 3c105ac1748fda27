#pragma once

#include "scene/Record.h"

class vtkSMProxy;

namespace pvmcp {

/// The camera state that no property holds: window center, shear, horizontal view angle, and the cameras of a slice
/// view's panes. Default values are left out. Empty for a proxy that is not a render view.
CameraExtras cameraExtrasOf(vtkSMProxy* view);
void setCameraExtras(vtkSMProxy* view, const CameraExtras& extras);

} // namespace pvmcp
