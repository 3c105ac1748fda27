#include "bridge/BridgeController.h"

#include "common/Files.h"
#include "history/Overview.h"
#include "history/Retention.h"
#include "history/StepSearch.h"

#include <iostream>

namespace pvmcp {
namespace {

constexpr std::int64_t kRetentionIntervalMs = 600'000;
constexpr std::int64_t kTimeToCorrectASettingMs = 60'000; // A limit may pass through 1 on its way to 100.

} // namespace

BridgeController::BridgeController(Engine& engine, Activity& activity, Hooks hooks)
    : engine_(engine), activity_(activity), hooks_(std::move(hooks)),
      queue_(activity, {[this](const Request& request) { return handle(request); },
                        [this](const Request& request) { return dispatcher_->needsApproval(request); },
                        [this](const Request& request) {
                          return Dispatcher::mayDisturbAnalyst(request) ? hooks_.unfinishedEdit() : "";
                        },
                        hooks_.wake}) {
  try {
    settings_ = loadSettings(homeFolder());
  } catch (const std::runtime_error& error) {
    // The file may have asked to keep everything, or to hold agents back.
    settings_.retentionDays = settings_.retentionMegabytes = 0;
    settings_.agents = AgentPolicy::Paused;
    report("Agents are paused and the default settings are in use, because of " + std::string(error.what()));
  }
  openHistory();
  activity.onTurn = [this] {
    queue_.answerAhead("search_docs", [this](const Request& request) {
      return dispatcher_->handle(request, Dispatcher::Turn::Borrowed);
    });
  };
  if (!engine.pythonFault().empty())
    report("Python is not ready: " + engine.pythonFault());
  history_->historyChanged = hooks_.historyChanged;
  if (!problem_.empty())
    dispatcher_->announce(problem_);
  if (offer_.isAfterCrash) {
    const Step step = history_->step(offer_.step);
    const bool crashed = step.status == StepStatus::Crashed;
    dispatcher_->offer(fmt::format(
        "The last ParaView ended unexpectedly {} step {} ({}). Restoring to {} that step brings its scene back.",
        crashed ? "during" : "after", step.id, step.heading(), crashed ? "before" : "after"));
  }
}

BridgeController::~BridgeController() {
  activity_.onTurn = [] {};
  rescueHistory();
  history_->historyChanged = nullptr;
  stop();
  try {
    history_->endRecording();
  } catch (const HistoryError& error) {
    std::cerr << "ParaView MCP: " << error.what() << '\n';
  }
}

void BridgeController::openHistory() {
  const auto makeDispatcher = [this] {
    dispatcher_ = std::make_unique<Dispatcher>(engine_, *history_, settings_, activity_,
                                               [this](const std::string& message) { report(message); });
  };
  try {
    history_ = std::make_unique<History>(History::folderIn(homeFolder()));
    const StepId lastBeforeCrash = history_->closeAbandonedRecordings();
    applyRetention(*history_, {settings_.retentionDays, settings_.retentionMegabytes});
    makeDispatcher();
    offer_ = findOffer(lastBeforeCrash);
  } catch (const HistoryError& error) {
    report("The history is kept in memory, and ends with this ParaView: " + std::string(error.what()));
    dispatcher_.reset();
    history_ = std::make_unique<History>("");
    makeDispatcher();
  }
}

BridgeController::Offer BridgeController::findOffer(StepId lastBeforeCrash) {
  try {
    if (history_->find(lastBeforeCrash))
      return {lastBeforeCrash, true};
    for (const Recording& recording : hooks_.headless ? std::vector<Recording>() : history_->recordings())
      if (const Overview overview = recording.live ? Overview() : overviewOf(*history_, recording);
          overview.last && !overview.last->effects.isImported)
        return overview.hasSources ? Offer{overview.last->id} : Offer();
  } catch (const HistoryError& error) {
    report("The last scene cannot be offered: " + std::string(error.what()));
  }
  return {};
}

void BridgeController::dismissOffer() {
  offer_ = {};
  dispatcher_->offer("");
  hooks_.statusChanged();
}

void BridgeController::report(const std::string& problem) {
  if (contains(problem_, problem))
    return;
  problem_ = headAndTail(problem_ + (problem_.empty() ? "" : "\n") + problem, 2000);
  std::cerr << "ParaView MCP: " << problem << '\n';
  hooks_.statusChanged();
}

void BridgeController::startIfWanted() {
  const std::string asked = environment("PARAVIEW_MCP_LISTEN");
  const std::string token = environment("PARAVIEW_AUTH_TOKEN");
  if (!asked.empty())
    listen(asked == "auto" ? std::nullopt : std::optional(std::atoi(asked.c_str())),
           token.empty() ? settings_.token : token);
  else if (settings_.autostart || hooks_.headless)
    start();
}

void BridgeController::start() {
  listen(std::nullopt, settings_.token);
}

void BridgeController::listen(std::optional<int> port, const std::string& chosenToken) {
  stop();
  token_ = chosenToken.empty() ? platform::randomHex(24) : chosenToken;
  timeline().addSecretToRedact(token_);
  const std::string paraview = engine_.version();
  const JsonValue hello{{"protocol_version", kProtocolVersion},
                        {"plugin_version", PVMCP_VERSION},
                        {"paraview_version", paraview},
                        {"python_ready", engine_.pythonFault().empty()},
                        {"capabilities", Dispatcher::capabilities()},
                        {"pid", platform::processId()}};
  try {
    settings_.strategy(); // A wrong name is better refused here than in every command.
    SocketServer::Options options;
    options.host = settings_.host;
    options.port = port.value_or(settings_.port);
    options.anyPortIfTaken = !port && settings_.port == kDefaultPort;
    options.token = token_;
    options.tokenIsChosen = !chosenToken.empty();
    options.hello = hello;
    options.clientsChanged = hooks_.statusChanged;
    socket_ = std::make_unique<SocketServer>(queue_, retries_, options);
    instance_ = {socket_->host(), socket_->port(), token_, platform::processId()};
    instance_.startedMs = nowMs();
    instance_.paraview = paraview;
    instance_.headless = hooks_.headless;
    instance_.history = history_->database().path().parent_path().string();
    instance_.machine = platform::hostName();
    instanceFile_.emplace(instance_);
  } catch (const std::exception& error) {
    if (socket_) {
      report(fmt::format("Clients cannot find this ParaView by themselves; set PARAVIEW_PORT={} for them: {}",
                         socket_->port(), error.what()));
    } else {
      listenError_ = error.what();
      std::cerr << "ParaView MCP: " << listenError_ << '\n';
    }
  }
  // The launcher waits for this, because there may be no instance file for it to find.
  if (const std::string file = environment("PARAVIEW_MCP_REPORT");
      !file.empty() && fs::is_directory(fs::path(file).parent_path()))
    writePrivateFile(
        file,
        dump(socket_
                 ? JsonValue{{"host", socket_->host()}, {"port", socket_->port()}, {"token", token_}, {"hello", hello}}
                 : JsonValue{{"error", listenError_}}));
  hooks_.statusChanged();
}

void BridgeController::stop() {
  queue_.abandon("ParaView has stopped listening");
  instanceFile_.reset();
  socket_.reset();
  listenError_.clear();
  hooks_.statusChanged();
}

void BridgeController::changeSettings(const Settings& settings) {
  try {
    saveSettings(homeFolder(), std::exchange(settings_, settings), settings);
  } catch (const std::runtime_error& error) {
    report("The settings hold for now, but were not saved: " + std::string(error.what()));
  }
  nextRetentionMs_ = nowMs() + kTimeToCorrectASettingMs;
  hooks_.wake();
  hooks_.statusChanged();
}

void BridgeController::showInView(const NamedResult* result) {
  marking_.reset();
  if (result)
    recordIdleChanges();
  if (const std::optional<Sketch> sketch = result ? sketchOf(*history_, *result) : std::nullopt) {
    marking_ = engine_.mark(*sketch, shortened(result->name + ": " + result->place, 120), result->dataTime);
    markedScene_ = engine_.capture();
    markedSketch_ = result->sketch;
  }
  hooks_.statusChanged();
}

JsonValue BridgeController::handle(const Request& request) {
  marking_.reset();
  rescueHistory();
  return dispatcher_->handle(request);
}

void BridgeController::rescueHistory() {
  try {
    const std::string news = history_->rescueIfDeleted();
    if (news.empty())
      return;
    report(news);
    dispatcher_->announce(news);
    if (socket_)
      instanceFile_.emplace(instance_);
  } catch (const std::runtime_error& error) {
    const std::string news =
        "The history was deleted while in use, and cannot be written again: " + std::string(error.what());
    if (!contains(problem_, news))
      dispatcher_->announce(news);
    report(news);
  }
}

bool BridgeController::maintain() {
  if (queue_.isRunning())
    return false;
  rescueHistory();
  const bool isDue = nowMs() >= nextRetentionMs_;
  if (std::exchange(maintainedUpTo_, timeline().lastChange()) != timeline().lastChange() || isDue)
    engine_.releaseUndoneData(settings_.retentionDays * kMsPerDay, settings_.retentionMegabytes << 20U);
  if (isDue)
    nextRetentionMs_ = nowMs() + kRetentionIntervalMs;
  try {
    if (isDue &&
        applyRetention(*history_, {settings_.retentionDays, settings_.retentionMegabytes}, timeline().recording()))
      timeline().reload();
    return !hooks_.headless && extendSearchIndex(history_->database()); // Only the panel needs searches to be instant.
  } catch (const HistoryError& error) {
    report(error.what());
    return false;
  }
}

void BridgeController::recordLastScene() {
  marking_.reset();
  try {
    timeline().recordFinalScene();
  } catch (const std::runtime_error& error) {
    report(error.what());
  }
  recordIdleChanges();
}

void BridgeController::recordIdleChanges() {
  if (queue_.isRunning())
    return;
  try {
    if (marking_) {
      const Changes changes = timeline().describe({*markedScene_, *engine_.capture()});
      if (allOf(changes, &Change::isIncidental))
        return;
      showInView(nullptr);
    }
    if (engine_.pythonFault().empty())
      results().addOutlines();
    if (!timeline().canSeeManualEdits() || timeline().awaitsApply())
      return;
    timeline().recordManualEdits();
    addThumbnail();
  } catch (const std::exception& error) {
    report(error.what());
  }
}

void BridgeController::addThumbnail() {
  const StepId id = timeline().lastChange();
  const std::optional<Step> step = id == lastPictured_ ? std::nullopt : history_->find(id);
  if (!step || step->picture != Hash::None || step->after != engine_.capture()->id())
    return;
  if (const Hash picture = timeline().keepThumbnail(engine_.thumbnail(), step->after); picture != Hash::None)
    history_->setPicture(lastPictured_ = id, picture);
}

} // namespace pvmcp
