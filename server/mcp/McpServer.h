#pragma once

#include "common/Json.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace pvmcp {

/// One run of a tool.
struct ToolCall {
  JsonValue arguments;
  std::string client;
  bool isStateless = false; ///< Nothing that an earlier call chose may bear on it.
  int paraview = 0;         ///< The pid that it names, if any.
  std::chrono::steady_clock::time_point arrived = std::chrono::steady_clock::now();
  std::function<void(const std::string& message)> reportProgress = [](const std::string&) {};
  JsonValue wireResult; ///< The run leaves here what its command gave, or its error.
  std::atomic<bool> isCancelled{false};
  std::atomic<bool> isAbandoned{false}; ///< The client has gone: return, but let the work go on.
};

struct Tool {
  JsonValue definition; ///< As `tools/list` gives it.
  /// Gives a CallToolResult. An exception becomes one with `isError`.
  std::function<JsonValue(ToolCall&)> run;
};

JsonValue textResult(const std::string& text, bool isError = false);

/// For a resource that is not there.
struct NotFound : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// By the name of an MCP method, what gives its result. It throws std::invalid_argument for bad parameters.
using Methods = std::map<std::string, std::function<JsonValue(const JsonValue& params)>>;

struct Offering {
  std::vector<Tool> tools;
  std::string instructions;
  Methods library; ///< Resources and prompts.
};

/// MCP from 2024-11-05 to 2026-07-28, over any transport that carries lines. Tools run in order on a thread
/// of their own, so that cancellations and pings are read meanwhile.
class McpServer {
public:
  static constexpr std::size_t kLongestLine = 32U << 20U;

  /// `write` takes one message without its line end, and is never called twice at once.
  McpServer(Offering offering, std::function<void(const std::string&)> write);
  /// Gives the calls under way a moment to finish.
  ~McpServer();

  void receive(std::string_view line);

private:
  /// Takes the response, or null for none.
  using Answer = std::function<void(JsonValue)>;

  struct Asked {
    JsonValue id;
    std::string method;
    const JsonValue& params;
    bool isStateless;
  };

  struct Job {
    JsonValue id;
    const Tool* tool;
    Answer answer;
    ToolCall call;
  };

  void send(const JsonValue& message);
  void receiveBatch(const JsonValue& messages);
  void handle(const JsonValue& message, const Answer& answer);
  void serve(const Asked& asked, const Answer& answer);
  JsonValue consultLibrary(const Asked& asked) const;
  void enqueue(const Asked& asked, const Answer& answer);
  void cancel(const JsonValue& id);
  void work();

  Offering offering_;
  std::function<void(const std::string&)> write_;
  std::string negotiated_;
  std::string client_; ///< From the handshake, for the versions that have one.
  std::mutex writeMutex_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Job>> jobs_; ///< The first one is running.
  bool isEnding_ = false;
  std::thread worker_;
};

} // namespace pvmcp
