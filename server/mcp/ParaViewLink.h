#pragma once

#include "bridge/wire/WireClient.h"
#include "history/StepPayload.h"
#include "server/Launcher.h"
#include "server/mcp/McpServer.h"

#include <list>

namespace pvmcp {

/// What to start if no ParaView is running.
enum class Start { Nothing, Headless, Window };
constexpr auto wordsOf(Start) {
  return std::array{"nothing", "headless", "window"};
}

/// The MCP server's tie to one ParaView: finding it, keeping to it, and waiting for long steps.
class ParaViewLink {
public:
  struct Options {
    Start start = Start::Nothing;
    std::chrono::milliseconds patience{50'000};
    bool canResume = true; ///< Else a late result comes as a notice with the next reply.
    std::string session;   ///< For a client that goes on in another process. Empty: a new one.
  };

  /// Turns a command's result into a tool's.
  using Present = std::function<JsonValue(const JsonValue& result)>;

  explicit ParaViewLink(Options options) : options_(std::move(options)) {}

  /// Gives "still running" if the call's time runs out; `resume` then takes it up again.
  JsonValue run(ToolCall& call, const std::string& type, const JsonValue& params, const Present& present);
  /// Waits for a step (None: the oldest unanswered command), after asking it to stop if `stop`.
  /// Gives null if this link is not waiting for it.
  JsonValue resume(ToolCall& call, StepId step, bool stop);

  /// The ParaView in use, or 0.
  int pid() const { return pid_; }
  /// Throws std::invalid_argument unless it is running.
  void choose(int pid);
  /// Those that it may drive, newest first.
  std::vector<Instance> candidates() const;
  /// Whether nothing would be lost with it.
  bool isIdle() const { return !launched_ && pending_.empty(); }

private:
  struct Pending {
    std::string id;
    std::string type;
    JsonValue params;
    Present present;
    StepId step = StepId::None;
  };

  void connect(ToolCall& call);
  Instance locate(ToolCall& call);
  JsonValue await(ToolCall& call, std::list<Pending>::iterator pending);
  std::optional<JsonValue> awaitReply(ToolCall& call, Pending& pending, std::string& status);
  void reconnect(ToolCall& call);
  JsonValue present(const Pending& pending, JsonValue reply);
  void noteLateResults();

  Options options_;
  std::string identity_ = platform::randomHex(12);
  std::unique_ptr<LaunchedParaView> launched_;
  std::unique_ptr<WireClient> client_;
  std::list<Pending> pending_;
  std::set<int> others_; ///< ParaViews that ran beside ours, and so are not its restart.
  Strings notices_;
  int pid_ = 0;
  std::uint64_t lastRequest_ = 0;
};

/// A link for each client and ParaView that calls have named. One connection may carry the calls of many.
class ParaViewLinks {
public:
  explicit ParaViewLinks(ParaViewLink::Options options) : options_(std::move(options)) {}

  /// Throws std::invalid_argument if the call names a ParaView that is not running.
  ParaViewLink& of(const ToolCall& call);

private:
  struct Entry {
    std::string client;
    int paraview;
    bool isStateless;
    ParaViewLink link;
  };

  ParaViewLink::Options options_;
  std::list<Entry> entries_; ///< The last used comes first.
};

} // namespace pvmcp
