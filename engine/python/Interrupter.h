#pragma once

#include "bridge/session/Activity.h"
#include "common/Text.h"
#include "engine/Host.h"
#include "engine/RegistrationWatcher.h"

#include <list>

namespace pvmcp {

/// Carries progress out of, and a request to stop into, the C++ that a step calls: filters and animations.
class Interrupter {
public:
  Interrupter(Activity& activity, Host& host);

  enum class Aborted { AreHidden, StayShown };

  void beginStep();
  bool isInStep() const { return progress_.has_value(); }
  /// Makes the filters that were aborted run again when next needed, and may hide what would need them at the next
  /// render, where nothing could stop them. Gives the names of the hidden, or nothing if nothing was stopped.
  std::optional<Strings> endStep(Aborted aborted);
  /// Gives the window a turn, and gives whether the step must stop.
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
