#pragma once

#include "engine/Observation.h"
#include "scene/Vocabulary.h"

class vtkSMProxy;

namespace pvmcp {

/// Hears of each proxy that is registered already, and of each later one before it has run.
class RegistrationWatcher {
public:
  explicit RegistrationWatcher(const std::function<void(ProxyKind, vtkSMProxy*)>& listener);

private:
  Observation observation_;
};

} // namespace pvmcp
