#pragma once

#include "engine/Host.h"
#include "engine/ProxyTable.h"
#include "engine/RegistrationWatcher.h"

namespace pvmcp {

/// Tells the size that code has given a view, as `layout.SetSize` does, from the one that the window gives it.
/// Only the first is part of the scene.
class ViewSizes {
public:
  explicit ViewSizes(const Host& host);

  bool isChosen(vtkSMProxy* view);
  void leaveToWindow(vtkSMProxy* view);

private:
  struct ViewSize {
    bool isChosen = false;
    std::optional<Observation> observation;
  };

  void watch(vtkSMProxy* view);

  const Host& host_;
  ProxyTable<ViewSize> views_;
  RegistrationWatcher registrations_;
};

} // namespace pvmcp
