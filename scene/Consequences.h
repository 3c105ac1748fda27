#pragma once

#include "scene/Scene.h"

namespace pvmcp {

/// Each side of a merge is a scene that ParaView can have, but what it gives may not be. This draws the consequences
/// that ParaView would: for colors that follow the palette, for the views' time, for legends, for names, and for
/// what nothing holds.
Scene withConsequences(Scene merged, const Scene& ours, const Scene& theirs);

} // namespace pvmcp
