#pragma once

#include "bridge/session/Request.h"
#include "bridge/wire/Status.h"

#include <chrono>
#include <mutex>
#include <thread>

namespace pvmcp {

/// The long part of one command, on a thread of its own. Safe on any thread.
class BackgroundWork {
public:
  /// `changed` is called on that thread, with each report of progress and at the end.
  BackgroundWork(const ContinueInBackground& wanted, std::function<void()> changed);
  /// Stops the work, and waits for it.
  ~BackgroundWork();

  void requestStop(const std::string& who);
  bool hasEnded() const;
  BackgroundOutcome outcome() const;
  RunningCommand describe(const Request& request) const;

private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  std::string task_;
  double fraction_ = 0;
  std::string stoppedBy_;
  std::shared_future<std::any> value_;
  std::thread thread_;
};

} // namespace pvmcp
