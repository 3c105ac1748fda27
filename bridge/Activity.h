#pragma once

#include "bridge/Request.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace pvmcp {

/// What the main thread is doing, for the threads that must tell or stop it. Safe on any thread.
///
/// While a step runs, a watchdog nudges the main thread ten times a second. That is when Python looks for
/// a request to stop, and when the window gets to see a click on Stop.
class Activity {
public:
  enum class Stop { No, Cancelled, TimedOut };

  /// Make it on the main thread.
  Activity();
  ~Activity();

  void beginCommand(const Request& request);
  void endCommand();
  void setStep(std::int64_t step);
  /// Between these two, the command can be stopped. A timeout of 0 means none.
  void beginInterruptible(double timeoutSeconds);
  void endInterruptible();
  void setProgress(const std::string& task, double fraction);

  /// Asks the running command to stop, if it is the one meant: `step` if not 0, `requestId` of `callerId`
  /// if not null. Gives whether it was.
  bool requestStop(std::int64_t step = 0, const Json& requestId = nullptr, const std::string& callerId = "");
  Stop stop() const;

  /// Null when idle, else {command, client, request_id, entry_id, elapsed_s, task?, progress?, stopping?}.
  Json describe() const;

private:
  using Clock = std::chrono::steady_clock;

  struct Running {
    std::string command;
    Caller caller;
    Json requestId;
    Clock::time_point started = Clock::now();
    std::int64_t step = 0;
    std::optional<Clock::time_point> deadline;
    Stop stop = Stop::No;
    Clock::time_point stopAsked;
    std::string task;
    double fraction = 0;
  };

  void watch();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Running> running_;
  bool interruptible_ = false;
  bool dozing_ = false;
  bool ending_ = false;
  std::function<void(bool breakIn)> nudge_;
  std::thread watchdog_;
};

} // namespace pvmcp
