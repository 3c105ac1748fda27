#pragma once

#include "bridge/session/Request.h"
#include "bridge/wire/Protocol.h"
#include "history/StepPayload.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace pvmcp {

/// Tracks what the main thread is doing, so that other threads can report it or stop it. Safe on any thread.
///
/// A watchdog keeps the time limit. It interrupts the main thread's waits only once a step must stop.
class Activity {
public:
  enum class Stop { No, Cancelled, TimedOut };

  /// Make it on the main thread.
  Activity();
  ~Activity();

  void beginCommand(const Request& request);
  void endCommand();
  void setStep(StepId step);
  /// Between these two, the command can be stopped. A timeout of 0 means none.
  void beginInterruptible(double timeoutSeconds);
  void endInterruptible(bool wasStopped);
  void setProgress(const std::string& task, double fraction);

  /// Takes whether the command has stopped, and if it goes on for now, why.
  using StopAnswer = std::function<void(bool hasStopped, const std::string& why)>;
  /// Asks the running command to stop, if it is the one meant: `step` if not 0, `requestId` of `callerId`
  /// if not null. `answer` is called once that is known, within two seconds, on any thread.
  void requestStop(const std::string& who = "the analyst", StopAnswer answer = {}, StepId step = StepId::None,
                   const JsonValue& requestId = nullptr, const std::string& callerId = "");
  Stop stop() const;
  /// "the analyst", or a client.
  std::string stoppedBy() const;

  /// From now on, the running command must have the analyst's consent before its first effect beyond the scene.
  void requireConsent(const Request& request);
  /// Nothing while the analyst has not decided. `effect` is for them to read: "run rm -r out".
  std::optional<bool> mayHaveEffect(const std::string& effect);
  /// The request and the effect that wait.
  std::optional<std::pair<Request, std::string>> awaitedConsent() const;
  /// Declining also stops the command.
  void decide(const Decision& decision);
  std::optional<Decision> decision() const;

  /// The main thread calls it now and then during a command, for what need not wait for its end.
  std::function<void()> onTurn = [] {};

  /// Nothing when idle.
  std::optional<RunningCommand> describe() const;

private:
  using Clock = std::chrono::steady_clock;

  struct Running {
    std::string command;
    Caller caller;
    JsonValue requestId;
    Clock::time_point started = Clock::now();
    StepId step = StepId::None;
    std::optional<Clock::time_point> deadline;
    Stop stop = Stop::No;
    bool isCancelled = false; ///< Also if a timeout came first.
    Clock::time_point stopAsked;
    std::string stoppedBy = "ParaView";
    std::string task;
    double fraction = 0;
    std::optional<Request> needsConsent;
    std::string awaitedEffect;
    Clock::time_point consentAsked;
    std::optional<Decision> decision;
  };

  void watch();
  void answerStops(std::unique_lock<std::mutex>& lock, bool hasStopped, const std::string& why);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Running> running_;
  bool interruptible_ = false;
  bool isWaitingForWork_ = false;
  bool ending_ = false;
  std::vector<StopAnswer> stopAnswers_;
  std::function<void()> wake_;
  std::thread watchdog_;
};

} // namespace pvmcp
