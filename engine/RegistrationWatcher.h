#pragma once

#include "engine/Observation.h"

#include <string>

class vtkSMProxy;

namespace pvmcp {

/// Hears of each proxy that is registered already, and of each later one before it has run.
class RegistrationWatcher {
public:
  explicit RegistrationWatcher(const std::function<void(const std::string& group, vtkSMProxy*)>& listener);

private:
  Observation observation_;
};

} // namespace pvmcp
