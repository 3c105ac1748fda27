#pragma once

#include "common/JsonFields.h"

namespace pvmcp {

/// The command that ParaView's main thread is running.
struct RunningCommand {
  std::string command;
  std::string client;
  JsonValue requestId;
  std::int64_t step = 0; ///< 0 until it has begun one.
  double elapsedSeconds = 0;
  std::string task; ///< The filter that reports progress.
  std::optional<double> progress;
  std::string stopping; ///< Once it has been asked to stop: how that is going.
  std::string awaits;   ///< The effect for which it needs the analyst's consent.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("command", self.command);
    visit("client", self.client, kAlways);
    visit("request_id", self.requestId, kAlways);
    visit("entry_id", self.step, kAlways);
    visit("elapsed_s", self.elapsedSeconds, kAlways);
    visit("task", self.task);
    visit("progress", self.progress);
    visit("stopping", self.stopping);
    visit("awaits", self.awaits);
  }
};

/// The result of `status`.
struct QueueStatus {
  std::optional<RunningCommand> running;
  std::size_t queued = 0;
  std::string waitingFor;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("running", self.running, kOrNull);
    visit("queued", self.queued, kAlways);
    visit("waiting_for", self.waitingFor);
  }
};

} // namespace pvmcp
