#pragma once

#include "common/Json.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace pvmcp {

/// One run of a tool.
struct ToolCall {
  JsonValue arguments;
  std::string client;
  std::chrono::steady_clock::time_point arrived = std::chrono::steady_clock::now();
  std::function<void(const std::string& message)> reportProgress = [](const std::string&) {};
  std::atomic<bool> isCancelled{false};
  std::atomic<bool> isAbandoned{false}; ///< The client has gone: return, but let the work go on.
};

struct Tool {
  JsonValue definition; ///< As `tools/list` gives it.
  /// Gives a CallToolResult. An exception becomes one with `isError`.
  std::function<JsonValue(ToolCall&)> run;
};

JsonValue textResult(const std::string& text, bool isError = false);

/// MCP from 2024-11-05 to 2026-07-28, over any transport that carries lines. Tools run in order on a thread
/// of their own, so that cancellations and pings are read meanwhile.
class McpServer {
public:
  static constexpr std::size_t kLongestLine = 32U << 20U;

  /// `write` takes one message without its line end, and is never called twice at once.
  McpServer(std::vector<Tool> tools, std::string instructions, std::function<void(const std::string&)> write);
  /// Gives the calls under way a moment to finish.
  ~McpServer();

  void receive(std::string_view line);

private:
  /// Takes the response, or null for none.
  using Answer = std::function<void(JsonValue)>;

  struct Job {
    JsonValue id;
    const Tool* tool;
    Answer answer;
    ToolCall call;
  };

  void send(const JsonValue& message);
  void receiveBatch(const JsonValue& messages);
  void handle(const JsonValue& message, const Answer& answer);
  void serve(const JsonValue& id, const std::string& method, const JsonValue& params, const Answer& answer);
  void enqueue(const JsonValue& id, const JsonValue& params, const Answer& answer);
  void cancel(const JsonValue& id);
  void work();

  std::vector<Tool> tools_;
  std::string instructions_;
  std::function<void(const std::string&)> write_;
  std::string negotiated_;
  std::string client_ = "mcp";
  std::mutex writeMutex_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Job>> jobs_; ///< The first one is running.
  bool isEnding_ = false;
  std::thread worker_;
};

} // namespace pvmcp
