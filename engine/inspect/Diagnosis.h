#pragma once

#include "bridge/session/Engine.h"

class vtkSMProxy;

namespace pvmcp {

class ServerFiles;

struct Edited {
  vtkSMProxy* proxy;
  Strings assigned; ///< The properties to which the code gave a value.
};

/// ParaView reports most mistakes as success. This holds the proxies that a step changed against their own
/// domains and data, and gives a finding for each fault, with the valid choices.
Findings diagnoseProxies(const std::vector<Edited>& proxies, const Outcome& outcome, ServerFiles& files);

} // namespace pvmcp
