#pragma once

#include "bridge/session/Activity.h"
#include "bridge/session/Request.h"
#include "bridge/wire/Protocol.h"

#include <chrono>
#include <deque>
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

/// The one way to the main thread, for sockets and the panel alike. Commands run one at a time, in order;
/// one that awaits approval holds up only its own caller's. Safe on any thread, except where noted.
class CommandQueue {
public:
  struct Hooks {
    std::function<JsonValue(const Request&)> run;      ///< On the main thread. Gives the reply.
    std::function<bool(const Request&)> needsApproval; ///< On the main thread.
    /// On the main thread: what the analyst is in the middle of, if the request could spoil that; else "".
    std::function<std::string(const Request&)> unfinishedEdit;
    std::function<void()> wake; ///< On any thread: have `runNext` called when idle.
  };

  struct Approval {
    std::uint64_t ticket;
    Request request;
    std::string effect; ///< The outside effect that awaits consent, if the request is already running.
  };

  CommandQueue(Activity& activity, Hooks hooks) : activity_(activity), hooks_(std::move(hooks)) {}

  /// `respond` is called exactly once; with CLIENT_BUSY if the queue is full.
  void submit(Request request, Respond respond);
  /// Main thread. Gives false if nothing could run, or if it was called from inside a command.
  bool runNext();
  /// Main thread. For Python's own calls, which cannot wait. Inside a command it answers CLIENT_BUSY.
  JsonValue runNow(const Request& request);
  /// Main thread, during a command. Answers the waiting requests of this type with `answer`.
  void answerAhead(const std::string& type, const std::function<JsonValue(const Request&)>& answer);
  bool isRunning() const { return isRunning_; }

  /// The wire's `cancel` and `status`.
  void cancel(const Caller& caller, const JsonValue& params, const Respond& respond);
  QueueStatus status() const;
  /// The oldest command that is at work in the background, if any.
  std::optional<RunningCommand> inBackground() const;
  /// Gives whether there was one.
  bool stopBackgroundWork(const std::string& who);
  /// Tells waiting clients why the main thread is not idle, or "".
  void setBusyReason(const std::string& reason);

  std::optional<Approval> nextApproval() const;
  void decide(std::uint64_t ticket, const Decision& decision);
  /// Whether `runNext` should be tried again shortly, with nothing to wake it.
  bool isWaitingForAnalyst() const;
  /// Answers all that waits with an error.
  void abandon(const std::string& reason);

private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    std::uint64_t ticket;
    Request request;
    Respond respond;
    bool awaitsApproval = false;
    std::string unfinishedEdit;
    Clock::time_point heldSince;
    std::shared_ptr<BackgroundWork> background;

    bool isInBackground() const { return background && !background->hasEnded(); }
  };

  std::optional<Job> takeRunnable();
  bool waitsForAnalyst(Job& job) const;
  bool stopBackgroundWork(const std::string& who, const std::function<bool(const Job&)>& isMeant);
  std::vector<Job> take(const std::function<bool(const Job&)>& isMeant);
  bool refuse(const std::function<bool(const Job&)>& isMeant, const std::string& code, const std::string& message);

  Activity& activity_;
  Hooks hooks_;
  mutable std::mutex mutex_;
  std::deque<Job> jobs_;
  std::uint64_t lastTicket_ = 0;
  std::uint64_t runningTicket_ = 0;
  std::string busyReason_;
  bool isRunning_ = false;
};

} // namespace pvmcp
