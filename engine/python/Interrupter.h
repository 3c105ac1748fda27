#pragma once

#include "bridge/session/Activity.h"
#include "common/Text.h"
#include "engine/Host.h"
#include "engine/RegistrationWatcher.h"

#include <list>

namespace pvmcp {

/// Reports the progress of the filters and animations that a step runs, and aborts them if the step must stop.
class Interrupter {
public:
  Interrupter(Activity& activity, Host& host);

  enum class Aborted { AreHidden, StayShown };

  void beginStep();
  bool isInStep() const { return progress_.has_value(); }
  /// Marks aborted filters as modified, so that they run again when needed. With `AreHidden` it also hides their
  /// downstream displays, since the next render could not be interrupted. Gives the names of what it hid, or nothing if
  /// no filter was aborted.
  std::optional<Strings> endStep(Aborted aborted);
  /// Lets the window process events, and gives whether the step must stop.
  bool tick();

private:
  void watch(vtkSMProxy* proxy);

  Activity& activity_;
  Host& host_;
  const std::thread::id mainThread_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point lastService_;
  std::list<Observation> watched_;
  std::vector<vtkWeakPointer<vtkSMProxy>> stopped_;
  std::optional<Observation> progress_;
  RegistrationWatcher registrations_;
};

} // namespace pvmcp
