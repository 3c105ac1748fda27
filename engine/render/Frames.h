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
  /// Two stamps of a view are equal if it would render the same image.
  using Stamp = std::pair<std::uint64_t, std::vector<double>>;

  explicit Frames(Host& host);

  /// Hears of each view that a step's code has drawn, on screen or for a file.
  std::function<void(vtkSMViewProxy*)> drawnByCode;
  Host::Scope whileCodeRuns();
  /// Whether the latest step's code rendered the view.
  bool wasDrawnByCode(vtkSMProxy* view);

  Stamp stampOf(vtkSMProxy* view) const;
  bool isCurrent(vtkSMProxy* view);
  /// Draws the views that are out of date, if that runs no filter.
  void drawAll();
  /// Call this after editing an unregistered proxy, since that raises no event.
  void noteEdit() { ++edits_; }
  /// Edits within the returned scope do not mark views as out of date. Use it for edits that are undone again.
  Host::Scope ignoreEdits();

  /// The view's last rendered image. Empty if the view is out of date.
  Raster read(vtkSMProxy* view);
  /// Renders an up-to-date render view without some displays. The screen and the proxies are untouched.
  Raster renderWithout(vtkSMProxy* view, const std::vector<vtkSMProxy*>& hidden = {});

private:
  struct Watched {
    Stamp drawn;
    bool wasDrawnByCode = false;
    double time = 0;       ///< The view's, when the code began.
    bool wasTiled = false; ///< Its next frame still has the orientation axes at the capture's size.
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
