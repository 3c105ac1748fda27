#include "server/mcp/ParaViewLink.h"

#include "bridge/session/Results.h"

namespace pvmcp {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostPending = 32;

std::string describeStatus(const QueueStatus& status, const std::string& requestId, StepId& step) {
  if (!status.running)
    return "not started: waiting for " + (status.waitingFor.empty() ? "ParaView" : status.waitingFor);
  const RunningCommand& running = *status.running;
  std::string text = (running.step == 0 ? running.command : fmt::format("step {}", running.step)) + ", for " +
                     formatDuration(running.elapsedSeconds * 1000);
  if (running.progress)
    text += fmt::format(" ({} {}%)", running.task, static_cast<int>(*running.progress * 100));
  if (!running.awaits.empty())
    text += "; the analyst is asked whether it may " + running.awaits;
  if (!running.stopping.empty())
    text += "; asked to stop: " + running.stopping;
  if (running.requestId != requestId)
    return "not started: waiting for " + text;
  step = StepId{running.step};
  return "still running, " + text;
}

constexpr std::size_t kMostIdleLinks = 16;

} // namespace

std::vector<Instance> ParaViewLink::candidates() const {
  std::vector<Instance> instances = runningInstances();
  // A script that starts one without a window, in a home of its own, means to keep away from the analyst's.
  return instances.empty() && options_.start != Start::Headless ? instancesWithDefaultHome() : instances;
}

void ParaViewLink::choose(int pid) {
  const std::vector<Instance> instances = candidates();
  if (configuredInstance())
    throw std::invalid_argument("PARAVIEW_HOST or PARAVIEW_PORT ties this server to one ParaView");
  if (!anyOf(instances, [&](const Instance& instance) { return instance.pid == pid; }))
    throw std::invalid_argument(fmt::format("no ParaView with pid {} is listening", pid));
  if (std::exchange(pid_, pid) != pid) {
    client_.reset();
    pending_.clear();
  }
}

Instance ParaViewLink::locate(ToolCall& call) {
  if (const std::optional<Instance> configured = configuredInstance())
    return *configured;
  const std::vector<Instance> instances = candidates();
  auto chosen = findIf(instances, [&](const Instance& i) { return i.pid == pid_; });
  if (chosen == instances.end())
    chosen = findIf(instances, [&](const Instance& i) { return others_.count(i.pid) == 0; });
  if (chosen != instances.end()) {
    if (instances.size() > 1 && chosen->pid != pid_)
      notices_.push_back(fmt::format("{} are running; this is the newest, pid {}. select_paraview lists them.",
                                     counted(instances.size(), "ParaView"), chosen->pid));
    for (const Instance& instance : instances)
      others_.insert(instance.pid);
    others_.erase(chosen->pid);
    return *chosen;
  }
  if (!instances.empty())
    throw std::runtime_error(
        fmt::format("Your ParaView (pid {}) has ended. Others are running, with other work in them: choose one with "
                    "select_paraview, or start a new one with `paraview-mcp launch`.",
                    pid_));
  if (options_.start == Start::Nothing)
    throw std::runtime_error(
        "No ParaView is listening. Ask the user to start one with `paraview-mcp launch`, or to press Start Listening "
        "in the settings of ParaView's MCP panel. `paraview-mcp doctor` says what is wrong if that fails.");
  call.reportProgress("starting ParaView");
  LaunchOptions launch;
  launch.headless = options_.start == Start::Headless;
  if (!launch.headless && !platform::hasDisplay())
    notices_.emplace_back("ParaView was started, but there is no display, so the user does not see its window.");
  if (!launched_ || launched_->hasEnded()) // Else it is still starting, since a call whose time ran out.
    launched_ = std::make_unique<LaunchedParaView>(launch);
  return launched_->waitUntilListening(options_.patience);
}

void ParaViewLink::connect(ToolCall& call) {
  Instance instance = locate(call);
  if (const std::string token = environment("PARAVIEW_AUTH_TOKEN"); !token.empty())
    instance.token = token;
  try {
    client_ =
        std::make_unique<WireClient>(instance, call.client, options_.session.empty() ? identity_ : options_.session);
  } catch (const ConnectionLost& error) {
    throw std::runtime_error("Cannot reach ParaView at " + std::string(error.what()) +
                             ". Start it with `paraview-mcp launch`.");
  } catch (const WireError& error) {
    throw std::runtime_error("ParaView refused the connection: " + std::string(error.what()) +
                             ". The token goes in PARAVIEW_AUTH_TOKEN.");
  }
  const int previous = std::exchange(pid_, client_->hello().value("pid", 0));
  if (previous != 0 && previous != pid_) {
    pending_.clear();
    notices_.push_back(
        fmt::format("ParaView has restarted (now pid {}): the pipeline and the variables are new. get_history with "
                    "scope 'all' lists the earlier steps, and restore brings any of them back.",
                    pid_));
  }
  for (const Pending& pending : pending_) // The plugin knows a repeated request, and does not run it again.
    client_->send(pending.id, pending.type, pending.params);
}

void ParaViewLink::reconnect(ToolCall& call) {
  const int previous = pid_;
  client_.reset();
  const std::vector<Instance> instances = candidates();
  try {
    if (configuredInstance() || anyOf(instances, [&](const Instance& i) { return i.pid == pid_; }))
      connect(call);
  } catch (const std::runtime_error&) {
    client_.reset(); // Reported below, as the end that it is.
  }
  if (!client_ || pid_ != previous) {
    pending_.clear();
    throw std::runtime_error(
        "ParaView ended, or stopped listening, during this call; it may have crashed. The history is safe: "
        "once ParaView is back (`paraview-mcp launch`), restore returns to before this step.");
  }
}

JsonValue ParaViewLink::run(ToolCall& call, const std::string& type, const JsonValue& params, const Present& present) {
  try {
    if (client_)
      client_->call("ping");
  } catch (const ConnectionLost&) {
    client_.reset();
  }
  if (!client_)
    connect(call);
  if (pending_.size() >= kMostPending)
    noteLateResults();
  if (pending_.size() >= kMostPending)
    throw std::runtime_error("ParaView is still busy with many of your earlier calls; wait for them, or cancel them.");
  const std::string id = fmt::format("{}-{}", identity_, ++lastRequest_);
  client_->send(id, type, params);
  return await(call, pending_.insert(pending_.end(), {id, type, params, present}));
}

JsonValue ParaViewLink::resume(ToolCall& call, StepId step, bool stop) {
  if (!client_)
    connect(call);
  auto pending = findIf(pending_, [&](const Pending& p) { return step == StepId::None || p.step == step; });
  if (stop && step == StepId::None) { // The oldest may have ended by now.
    const std::optional<RunningCommand> running = client_->call("status").get<QueueStatus>().running;
    const auto meant =
        std::find_if(pending, pending_.end(), [&](const Pending& p) { return running && running->requestId == p.id; });
    pending = meant == pending_.end() ? pending : meant;
  }
  if (stop && (pending != pending_.end() || step != StepId::None))
    client_->call("cancel",
                  pending == pending_.end() ? JsonValue{{"entry_id", step}} : JsonValue{{"request_id", pending->id}});
  return pending == pending_.end() ? JsonValue() : await(call, pending);
}

std::optional<JsonValue> ParaViewLink::awaitReply(ToolCall& call, Pending& pending, std::string& status) {
  for (int polls = 1; !call.isAbandoned; ++polls) {
    if (std::optional<JsonValue> reply = client_->receive(pending.id, 100ms))
      return reply;
    if (call.isCancelled) {
      client_->call("cancel", {{"request_id", pending.id}});
      return client_->receive(pending.id, 1s);
    }
    const bool isLate = std::chrono::steady_clock::now() - call.arrived >= options_.patience;
    if (isLate || polls % 10 == 0) {
      status = describeStatus(client_->call("status"), pending.id, pending.step);
      if (isLate)
        return client_->receive(pending.id, 0ms);
      call.reportProgress(status);
    }
  }
  return std::nullopt;
}

JsonValue ParaViewLink::present(const Pending& pending, JsonValue reply) {
  try {
    JsonValue answer = resultOf(std::move(reply));
    append(notices_, answer.get<Extras>().notices);
    answer.erase("notices");
    return pending.present(answer);
  } catch (const WireError& error) {
    return textResult(error.code + ": " + error.what(), true);
  }
}

void ParaViewLink::noteLateResults() {
  pending_.remove_if([this](const Pending& pending) {
    std::optional<JsonValue> reply = client_->receive(pending.id, 0ms);
    if (reply)
      notices_.push_back("An earlier call has ended. " + textOf(present(pending, *reply)["content"][0], "text"));
    return reply.has_value();
  });
}

JsonValue ParaViewLink::await(ToolCall& call, std::list<Pending>::iterator pending) {
  std::optional<JsonValue> reply;
  std::string status;
  try {
    reply = awaitReply(call, *pending, status);
  } catch (const ConnectionLost&) {
    reconnect(call);
    reply = awaitReply(call, *pending, status);
  }
  if (!reply && !call.isCancelled)
    return textResult("No result yet: " + status + ". Do not send it again. " +
                      (options_.canResume ? "Call wait_for_step to wait on, or with cancel: true to stop it."
                                          : "Your next call waits for it, and brings its result."));
  const Pending answered = std::move(*pending);
  pending_.erase(pending);
  if (!reply)
    return nullptr;

  if (!options_.canResume)
    noteLateResults();
  call.wireResult = reply->contains("result") ? (*reply)["result"] : JsonValue{{"error", member(*reply, "error")}};
  JsonValue result = present(answered, std::move(*reply));
  if (!notices_.empty() && !call.isCancelled)
    result["content"].push_back(
        {{"type", "text"}, {"text", headAndTail("Notice: " + join(std::exchange(notices_, {}), "\nNotice: "), 3000)}});
  return result;
}

ParaViewLink& ParaViewLinks::of(const ToolCall& call) {
  const auto known = findIf(entries_, [&](const Entry& entry) {
    return entry.client == call.client && entry.paraview == call.paraview && entry.isStateless == call.isStateless;
  });
  if (known == entries_.end())
    entries_.push_front({call.client, call.paraview, call.isStateless, ParaViewLink(options_)});
  else
    entries_.splice(entries_.begin(), entries_, known);
  std::size_t idle = 0;
  entries_.remove_if([&](const Entry& entry) { return entry.link.isIdle() && ++idle > kMostIdleLinks; });
  ParaViewLink& link = entries_.front().link;
  if (call.paraview != 0)
    link.choose(call.paraview);
  return link;
}

} // namespace pvmcp
