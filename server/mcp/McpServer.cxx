#include "server/mcp/McpServer.h"

#include "common/Text.h"

#include <algorithm>

namespace pvmcp {
namespace {

constexpr const char* kStateless = "2026-07-28";
constexpr const char* kWithBatches = "2025-03-26";
constexpr std::array<const char*, 5> kVersions{kStateless, "2025-11-25", "2025-06-18", kWithBatches, "2024-11-05"};
constexpr std::size_t kMostWaitingCalls = 256;
constexpr std::chrono::seconds kGrace{3};
constexpr int kListLifetimeMs = 3'600'000;

enum ErrorCode {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kUnsupportedVersion = -32022
};

std::string metaKey(const char* name) {
  return std::string("io.modelcontextprotocol/") + name;
}

bool isSupported(const std::string& version) {
  return std::find(kVersions.begin(), kVersions.end(), version) != kVersions.end();
}

JsonValue failure(const JsonValue& id, ErrorCode code, const std::string& message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}};
}

JsonValue success(const JsonValue& id, JsonValue result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

JsonValue serverInfo() {
  return {{"name", "paraview-mcp"}, {"version", PVMCP_VERSION}};
}

JsonValue cacheable(JsonValue result) {
  result.update({{"ttlMs", kListLifetimeMs}, {"cacheScope", "public"}});
  return result;
}

} // namespace

JsonValue textResult(const std::string& text, bool isError) {
  return {{"content", JsonValue::array({{{"type", "text"}, {"text", text}}})}, {"isError", isError}};
}

McpServer::McpServer(std::vector<Tool> tools, std::string instructions, std::function<void(const std::string&)> write)
    : tools_(std::move(tools)), instructions_(std::move(instructions)), write_(std::move(write)) {}

McpServer::~McpServer() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kGrace, [this] { return jobs_.empty(); });
  isEnding_ = true;
  for (const auto& job : jobs_)
    job->call.isAbandoned = true;
  lock.unlock();
  changed_.notify_all();
  if (worker_.joinable())
    worker_.join();
}

void McpServer::send(const JsonValue& message) {
  const std::lock_guard lock(writeMutex_);
  if (!message.is_null())
    write_(dump(message));
}

void McpServer::receive(std::string_view line) {
  if (line.size() > kLongestLine)
    return send(failure(nullptr, kInvalidRequest, "the message is longer than 32 MiB"));
  if (line.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return;
  JsonValue message;
  try {
    message = parseUntrusted(line);
  } catch (const std::invalid_argument& error) {
    return send(failure(nullptr, kParseError, error.what()));
  }
  if (message.is_array())
    receiveBatch(message);
  else
    handle(message, [this](const JsonValue& response) { send(response); });
}

void McpServer::receiveBatch(const JsonValue& messages) {
  if (negotiated_ != kWithBatches || messages.empty() || messages.size() > kMostWaitingCalls)
    return send(
        failure(nullptr, kInvalidRequest, "only protocol version 2025-03-26 has batches, of 1 to 256 messages"));
  struct Batch {
    std::mutex mutex;
    std::size_t open;
    JsonValue responses;
  };
  const auto batch = std::make_shared<Batch>();
  batch->open = messages.size();
  for (const JsonValue& message : messages)
    handle(message, [this, batch](JsonValue response) {
      const std::lock_guard lock(batch->mutex);
      if (!response.is_null())
        batch->responses.push_back(std::move(response));
      if (--batch->open == 0)
        send(batch->responses);
    });
}

void McpServer::handle(const JsonValue& message, const Answer& answer) {
  const JsonValue& id = member(message, "id");
  const JsonValue& params = member(message, "params");
  const bool hasId = id.is_string() || id.is_number();
  if (message.contains("result") || message.contains("error"))
    return answer(nullptr); // A response, though we never ask anything.
  if (member(message, "jsonrpc") != "2.0" || !member(message, "method").is_string() ||
      (message.contains("id") && !hasId))
    return answer(failure(hasId ? id : JsonValue(), kInvalidRequest, "this is not a JSON-RPC 2.0 request"));
  if (!hasId) {
    if (message["method"] == "notifications/cancelled")
      cancel(member(params, "requestId"));
    return answer(nullptr);
  }
  if (!params.is_null() && !params.is_object())
    return answer(failure(id, kInvalidParams, "params must be an object"));

  const JsonValue& meta = member(params, "_meta");
  const std::string version = textOf(meta, metaKey("protocolVersion"));
  if (!version.empty() && !isSupported(version)) {
    JsonValue response = failure(id, kUnsupportedVersion, "Unsupported protocol version");
    response["error"]["data"] = {{"supported", kVersions}, {"requested", version}};
    return answer(response);
  }
  for (const JsonValue* info : {&member(params, "clientInfo"), &member(meta, metaKey("clientInfo"))})
    client_ = textOf(*info, "name").empty() ? client_ : textOf(*info, "name");
  if (version != kStateless && message["method"] != "server/discover")
    return serve(id, message["method"], params, answer);
  serve(id, message["method"], params, [answer, isList = message["method"] == "tools/list"](JsonValue response) {
    if (response.contains("result")) {
      response["result"].update({{"resultType", "complete"}, {"_meta", {{metaKey("serverInfo"), serverInfo()}}}});
      response["result"] = isList ? cacheable(response["result"]) : response["result"];
    }
    answer(std::move(response));
  });
}

void McpServer::serve(const JsonValue& id, const std::string& method, const JsonValue& params, const Answer& answer) {
  const JsonValue capabilities{{"tools", JsonValue::object()}};
  if (method == "initialize") {
    const std::string asked = textOf(params, "protocolVersion");
    negotiated_ = isSupported(asked) && asked != kStateless ? asked : kVersions[1];
    answer(success(id, {{"protocolVersion", negotiated_},
                        {"capabilities", capabilities},
                        {"serverInfo", serverInfo()},
                        {"instructions", instructions_}}));
  } else if (method == "server/discover") {
    answer(success(
        id, cacheable(
                {{"supportedVersions", kVersions}, {"capabilities", capabilities}, {"instructions", instructions_}})));
  } else if (method == "ping") {
    answer(success(id, JsonValue::object()));
  } else if (method == "tools/list") {
    JsonValue definitions = JsonValue::array();
    for (const Tool& tool : tools_)
      definitions.push_back(tool.definition);
    answer(success(id, {{"tools", definitions}}));
  } else if (method == "tools/call") {
    enqueue(id, params, answer);
  } else {
    answer(failure(id, kMethodNotFound, "there is no method " + shortened(method, 80)));
  }
}

void McpServer::enqueue(const JsonValue& id, const JsonValue& params, const Answer& answer) {
  const auto tool = std::find_if(tools_.begin(), tools_.end(),
                                 [&](const Tool& t) { return t.definition["name"] == member(params, "name"); });
  const JsonValue& arguments = member(params, "arguments");
  if (tool == tools_.end())
    return answer(failure(id, kInvalidParams, "there is no tool '" + shortened(textOf(params, "name"), 80) + "'"));
  if (!arguments.is_null() && !arguments.is_object())
    return answer(failure(id, kInvalidParams, "arguments must be an object"));

  const auto job = std::make_shared<Job>();
  job->id = id;
  job->tool = &*tool;
  job->answer = answer;
  job->call.arguments = arguments.is_null() ? JsonValue::object() : arguments;
  job->call.client = client_;
  if (const JsonValue& token = member(member(params, "_meta"), "progressToken"); !token.is_null())
    job->call.reportProgress = [this, token, count = 0](const std::string& text) mutable {
      send({{"jsonrpc", "2.0"},
            {"method", "notifications/progress"},
            {"params", {{"progressToken", token}, {"progress", ++count}, {"message", text}}}});
    };

  std::unique_lock lock(mutex_);
  if (jobs_.size() >= kMostWaitingCalls) {
    lock.unlock();
    return answer(success(id, textResult("256 calls are waiting already; read their results first.", true)));
  }
  jobs_.push_back(job);
  if (!worker_.joinable())
    worker_ = std::thread([this] { work(); });
  changed_.notify_all();
}

void McpServer::cancel(const JsonValue& id) {
  const std::lock_guard lock(mutex_);
  for (const auto& job : jobs_)
    if (job->id == id)
      job->call.isCancelled = true;
}

void McpServer::work() {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, [this] { return isEnding_ || !jobs_.empty(); }), !isEnding_) {
    const std::shared_ptr<Job> job = jobs_.front();
    lock.unlock();
    JsonValue result;
    try {
      result = job->call.isCancelled ? JsonValue() : job->tool->run(job->call);
    } catch (const std::exception& error) {
      result = textResult(error.what(), true);
    }
    job->answer(job->call.isCancelled || job->call.isAbandoned ? JsonValue() : success(job->id, std::move(result)));
    lock.lock();
    jobs_.pop_front();
    changed_.notify_all();
  }
}

} // namespace pvmcp
