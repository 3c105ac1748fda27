#pragma once

#include "engine/Host.h"
#include "engine/Observation.h"
#include "engine/ProxyTable.h"
#include "engine/RegistrationWatcher.h"

class vtkSMViewProxy;

namespace pvmcp {

/// Knows which views show the scene as it is now, so that none is drawn twice. Reading such a frame costs under a
/// hundredth of drawing a heavy one.
class Frames {
public:
  /// Equal for a view that would look the same.
  using Stamp = std::pair<std::uint64_t, std::vector<double>>;

  explicit Frames(Host& host);

  /// Hears of each view that a step's code has drawn, on screen or for a file.
  std::function<void(vtkSMViewProxy*)> drawnByCode;
  Host::Scope whileCodeRuns();
  /// By the latest step.
  bool wasDrawnByCode(vtkSMProxy* view);

  Stamp stampOf(vtkSMProxy* view) const;
  bool isCurrent(vtkSMProxy* view);
  /// Draws the views that are out of date, if that runs no filter.
  void drawAll();
  /// For one to a proxy that is not registered, which raises no event.
  void noteEdit() { ++edits_; }
  /// For edits that are taken back within the scope.
  Host::Scope ignoreEdits();

  /// Empty unless it is current.
  Raster read(vtkSMProxy* view);
  /// A render view that is current, as it would be without some displays. The screen and the proxies are untouched.
  Raster renderWithout(vtkSMProxy* view, const std::vector<vtkSMProxy*>& hidden = {});

private:
  struct Watched {
    Stamp drawn;
    bool wasDrawnByCode = false;
    std::optional<Observation> observation;
  };

  void watch(vtkSMViewProxy* view);
  bool canDraw(vtkSMViewProxy* view) const;

  Host& host_;
  std::uint64_t edits_ = 0;
  bool isCodeRunning_ = false;
  ProxyTable<Watched> views_;
  Observation proxies_;
  RegistrationWatcher registrations_;
};

} // namespace pvmcp
