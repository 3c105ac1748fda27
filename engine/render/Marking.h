#pragma once

#include "engine/Host.h"
#include "history/results/Sketch.h"

namespace pvmcp {

/// As `Renderer::mark`. It uses plain VTK objects and no proxies, so the scene gains nothing.
Host::Scope markInView(Host& host, const Sketch& sketch, const std::string& label, std::optional<double> time);

} // namespace pvmcp
