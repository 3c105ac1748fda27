#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "findings/Raster.h"

class vtkSMProxy;

namespace pvmcp {

/// What the engine needs of the application around it. As it stands, this is a ParaView without a window.
class Host {
public:
  /// Undoes something when the last copy goes.
  using Scope = std::shared_ptr<void>;

  virtual ~Host() = default;

  virtual bool hasWindow() const { return false; }
  /// Called often during a long step, so that Stop can be clicked.
  virtual void serviceWindow() {}
  /// Keeps edits out of ParaView's own undo history, and has dialogs declined, since no one is there to answer.
  virtual Scope beginEditing() { return {}; }
  /// What the dialogs that were declined since the last call said.
  virtual std::vector<std::string> takeDeclinedDialogs() { return {}; }
  /// Keeps views from drawing by themselves, which would run the filters of a scene that is half built.
  virtual Scope holdPainting() { return {}; }
  /// Has the GUI finish answering the edits just made, so that its answer never counts as the analyst's work.
  virtual void finishPendingUpdates() {}
  /// Forgets ParaView's own undo history, and has the views drawn that are not already.
  virtual void publishChanges(const std::function<bool(vtkSMProxy*)>& /*isDrawn*/) {}
  /// False for a view in no layout or in a tab behind another, which cannot be drawn.
  virtual bool isOnScreen(vtkSMProxy*) const { return true; }
  /// A hint that the scene may have changed.
  virtual void sceneTouched() {}

  virtual bool isUnapplied(vtkSMProxy*) const { return false; }
  virtual void setUnapplied(vtkSMProxy*, bool) {}
  /// The engine sets this, to hear when `isUnapplied` may have changed.
  std::function<void(vtkSMProxy*)> appliedChanged;

  /// The size that the window gives a view, in pixels; nothing for a view that it does not size.
  virtual std::optional<std::array<int, 2>> sizeInWindow(vtkSMProxy*) const { return std::nullopt; }
  /// Brings a view's tab to the front, since a view that was never shown cannot draw.
  virtual Scope reveal(vtkSMProxy*) { return {}; }
  /// A view's widget as it is on screen, or for null the whole window. Empty without a window.
  virtual Raster grab(vtkSMProxy*) { return {}; }
};

} // namespace pvmcp
