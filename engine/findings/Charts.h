#pragma once

#include "engine/findings/Stage.h"

namespace pvmcp {

/// Charts that plot no series, or whose axes have been set beside the data.
void judgeChart(vtkSMProxy* view, Findings& findings);

} // namespace pvmcp
