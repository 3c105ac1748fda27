#pragma once

#include "bridge/session/Activity.h"

#include <deque>

namespace pvmcp {

/// The one way to the main thread, for sockets and the panel alike. Commands run one at a time, in order;
/// one that awaits approval holds up only its own caller's. Safe on any thread, except where noted.
class CommandQueue {
public:
  struct Hooks {
    std::function<JsonValue(const Request&)> run;      ///< On the main thread. Gives the reply.
    std::function<bool(const Request&)> needsApproval; ///< On the main thread.
    std::function<void()> wake;                        ///< On any thread: have `runNext` called when idle.
  };

  struct Approval {
    std::uint64_t ticket;
    Request request;
  };

  CommandQueue(Activity& activity, Hooks hooks) : activity_(activity), hooks_(std::move(hooks)) {}

  /// `respond` is called exactly once; with CLIENT_BUSY if the queue is full.
  void submit(Request request, Respond respond);
  /// Main thread. Gives false if nothing could run, or if it was called from inside a command.
  bool runNext();
  /// Main thread. For Python's own calls, which cannot wait. Inside a command it answers CLIENT_BUSY.
  JsonValue runNow(const Request& request);
  bool isRunning() const { return isRunning_; }

  /// The wire's `cancel` and `status`.
  void cancel(const Caller& caller, const JsonValue& params, const Respond& respond);
  JsonValue status() const;
  /// Tells waiting clients why the main thread is not idle, or "".
  void setHoldUp(const std::string& reason);

  std::optional<Approval> nextApproval() const;
  void decide(std::uint64_t ticket, bool approved);
  /// Answers all that waits with an error.
  void abandon(const std::string& reason);

private:
  enum class Verdict { Open, Awaited, Approved };

  struct Job {
    std::uint64_t ticket;
    Request request;
    Respond respond;
    Verdict verdict = Verdict::Open;
  };

  std::optional<Job> takeRunnable();
  bool refuse(const std::function<bool(const Job&)>& isMeant, const std::string& code, const std::string& message);

  Activity& activity_;
  Hooks hooks_;
  mutable std::mutex mutex_;
  std::deque<Job> jobs_;
  std::uint64_t lastTicket_ = 0;
  std::string holdUp_;
  bool isRunning_ = false;
};

} // namespace pvmcp
