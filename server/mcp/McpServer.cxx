#include "server/mcp/McpServer.h"

#include "common/Text.h"
#include "server/mcp/ClientQuirks.h"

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
  kInternalError = -32603,
  kResourceNotFound = -32002,
  kUnsupportedVersion = -32022
};

std::string metaKey(const char* name) {
  return std::string("io.modelcontextprotocol/") + name;
}

bool isSupported(const std::string& version) {
  return std::find(kVersions.begin(), kVersions.end(), version) != kVersions.end();
}

JsonValue failure(const JsonValue& id, ErrorCode code, const std::string& message) {
  JsonValue response{{"jsonrpc", "2.0"}, {"error", {{"code", code}, {"message", message}}}};
  if (!id.is_null()) // Unlike JSON-RPC, MCP allows no null.
    response["id"] = id;
  return response;
}

JsonValue success(const JsonValue& id, JsonValue result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

JsonValue serverInfo() {
  return {{"name", "paraview-mcp"}, {"version", PVMCP_VERSION}};
}

bool isIdentifier(const JsonValue& value) {
  return value.is_string() || value.is_number_integer();
}

/// With what the stateless version asks of every result.
JsonValue completed(JsonValue result, const std::string& method) {
  result.update({{"resultType", "complete"}, {"_meta", {{metaKey("serverInfo"), serverInfo()}}}});
  if (method == "server/discover" || method == "tools/list" || method == "resources/templates/list")
    result.update({{"ttlMs", kListLifetimeMs}, {"cacheScope", "public"}});
  else if (startsWith(method, "resources/") || method == "prompts/list") // The user's own, and ever changing.
    result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

} // namespace

JsonValue textResult(const std::string& text, bool isError) {
  return {{"content", JsonValue::array({{{"type", "text"}, {"text", text}}})}, {"isError", isError}};
}

McpServer::McpServer(Offering offering, std::function<void(const std::string&)> write)
    : offering_(std::move(offering)), write_(std::move(write)) {}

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
  const bool hasId = isIdentifier(id);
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
  const Asked asked{id, message["method"], params, version == kStateless || message["method"] == "server/discover"};
  const JsonValue& capabilities = member(meta, metaKey("clientCapabilities"));
  if ((asked.isStateless || !capabilities.is_null()) && (version.empty() || !capabilities.is_object()))
    return answer(failure(id, kInvalidParams,
                          "_meta lacks " + metaKey(version.empty() ? "protocolVersion" : "clientCapabilities")));
  serve(asked, [answer, method = asked.method, isStateless = asked.isStateless](JsonValue response) {
    if (isStateless && response.contains("result"))
      response["result"] = completed(response["result"], method);
    answer(std::move(response));
  });
}

void McpServer::serve(const Asked& asked, const Answer& answer) {
  JsonValue capabilities{{"tools", JsonValue::object()}};
  for (const auto& [method, result] : offering_.library)
    capabilities[split(method, '/').at(0)] = JsonValue::object();
  const auto succeed = [&](JsonValue result) { answer(success(asked.id, std::move(result))); };
  if (asked.method == "initialize") {
    const std::string version = textOf(asked.params, "protocolVersion");
    negotiated_ = isSupported(version) && version != kStateless ? version : kVersions[1];
    client_ = textOf(member(asked.params, "clientInfo"), "name");
    succeed({{"protocolVersion", negotiated_},
             {"capabilities", capabilities},
             {"serverInfo", serverInfo()},
             {"instructions", offering_.instructions}});
  } else if (asked.method == "server/discover") {
    succeed(
        {{"supportedVersions", kVersions}, {"capabilities", capabilities}, {"instructions", offering_.instructions}});
  } else if (asked.method == "ping") {
    succeed(JsonValue::object());
  } else if (asked.method == "tools/list") {
    JsonValue definitions = JsonValue::array();
    for (const Tool& tool : offering_.tools)
      definitions.push_back(toolDefinitionFor(asked.isStateless ? "" : client_, tool.definition));
    succeed({{"tools", definitions}});
  } else if (asked.method == "tools/call") {
    enqueue(asked, answer);
  } else {
    answer(consultLibrary(asked));
  }
}

JsonValue McpServer::consultLibrary(const Asked& asked) const {
  const auto method = offering_.library.find(asked.method);
  if (method == offering_.library.end())
    return failure(asked.id, kMethodNotFound, "there is no method " + shortened(asked.method, 80));
  try {
    return success(asked.id, method->second(asked.params));
  } catch (const NotFound& error) {
    return failure(asked.id, asked.isStateless ? kInvalidParams : kResourceNotFound, error.what());
  } catch (const std::invalid_argument& error) {
    return failure(asked.id, kInvalidParams, error.what());
  } catch (const std::exception& error) {
    return failure(asked.id, kInternalError, error.what());
  }
}

void McpServer::enqueue(const Asked& asked, const Answer& answer) {
  const JsonValue& id = asked.id;
  const JsonValue& params = asked.params;
  const std::vector<Tool>& tools = offering_.tools;
  const auto tool = findIf(tools, [&](const Tool& t) { return t.definition["name"] == member(params, "name"); });
  const JsonValue& arguments = member(params, "arguments");
  if (tool == tools.end())
    return answer(failure(id, kInvalidParams, "there is no tool '" + shortened(textOf(params, "name"), 80) + "'"));
  if (!arguments.is_null() && !arguments.is_object())
    return answer(failure(id, kInvalidParams, "arguments must be an object"));

  const auto job = std::make_shared<Job>();
  job->id = id;
  job->tool = &*tool;
  job->answer = answer;
  job->call.arguments = arguments.is_null() ? JsonValue::object() : arguments;
  const std::string client =
      asked.isStateless ? textOf(member(member(params, "_meta"), metaKey("clientInfo")), "name") : client_;
  job->call.client = client.empty() ? "mcp" : client;
  job->call.isStateless = asked.isStateless;
  if (const JsonValue& token = member(member(params, "_meta"), "progressToken"); isIdentifier(token))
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
      result = job->call.isCancelled ? JsonValue() : toolResultFor(job->call.client, job->tool->run(job->call));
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
