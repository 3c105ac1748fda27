#include "ui/BridgeModel.h"

#include "common/ParaViewPrograms.h"
#include "ui/widgets/Widgets.h"

#include <QCoreApplication>
#include <QPointer>

namespace pvmcp {
namespace {

// A repaint composes the whole window anew, which without a GPU costs as much as twenty commands.
constexpr int kPauseMs = 40;
constexpr int kLongestDelayMs = 400;
constexpr int kDeepestLayout = 8;

} // namespace

BridgeModel::BridgeModel() {
  flushTimer_.setSingleShot(true);
  flushTimer_.setInterval(kPauseMs);
  connect(&flushTimer_, &QTimer::timeout, this, &BridgeModel::flush);
}

BridgeModel::Status BridgeModel::status() const {
  if (const std::optional<RunningCommand> running = controller_->activity().describe()) {
    QString text = tr("Running step %1 for %2, %3")
                       .arg(QString::number(running->step), toQt(running->client),
                            toQt(formatDuration(running->elapsedSeconds * 1000)));
    for (const std::string& part : {running->task, running->stopping})
      text += part.empty() ? "" : " · " + toQt(part);
    return {State::Running, text, static_cast<int>(running->progress.value_or(-0.01) * 100),
            controller_->activity().stop() != Activity::Stop::No};
  }
  if (const std::optional<RunningCommand> work = controller_->queue().inBackground())
    return {
        State::Running, (work->command == kRunCases ? tr("Other cases: %1").arg(toQt(work->task)) : tr("Exporting…")),
        work->command == kRunCases ? static_cast<int>(work->progress.value_or(0) * 100) : -1, !work->stopping.empty()};
  if (submitted_ > 0)
    return {State::Running, tr("Working…")};
  if (controller_->queue().isWaitingForAnalyst())
    return {State::Connected, tr("A step waits for you to finish your edit")};
  if (!controller_->listenError().empty())
    return {State::Error, tr("Error: %1").arg(toQt(controller_->listenError()))};
  const SocketServer* socket = controller_->socket();
  if (!socket)
    return {State::Stopped, tr("Not listening. Start under Settings.")};
  const Strings clients = socket->clients();
  if (clients.empty())
    return {State::Listening, tr("Listening on %1:%2").arg(toQt(socket->host())).arg(socket->port())};
  return {State::Connected, tr("Connected: %1").arg(toQt(listed(clients, 4)))};
}

void BridgeModel::submit(const std::string& type, const JsonValue& params, QObject* context,
                         const std::function<void(const JsonValue&)>& done) {
  ++submitted_;
  Q_EMIT statusChanged(); // Painted now, since nothing is while the command runs.
  controller_->queue().submit({type, params}, [this, guard = QPointer(context), done](const JsonValue& reply) {
    // Later, so that a dialog which it opens is not part of the command.
    QMetaObject::invokeMethod(
        this,
        [this, guard, done, reply] {
          --submitted_;
          flush();
          if (guard)
            done(reply);
        },
        Qt::QueuedConnection);
  });
}

void BridgeModel::run(const std::string& type, const JsonValue& params, QWidget* parent,
                      const std::function<void(const JsonValue&)>& done) {
  submit(type, params, parent, [=](const JsonValue& reply) { showingFailure(parent, [&] { done(resultOf(reply)); }); });
}

JsonValue BridgeModel::runNow(const std::string& type, const JsonValue& params) {
  return resultOf(controller_->queue().runNow({type, params}));
}

void BridgeModel::changeSettings(const std::function<void(Settings&)>& change) {
  Settings settings = controller_->settings();
  change(settings);
  controller_->changeSettings(settings);
}

std::chrono::milliseconds BridgeModel::checkResults() {
  using namespace std::chrono_literals;
  if (!diskCheck_.valid()) {
    diskCheck_ = std::async(std::launch::async, controller_->results().diskCheck());
    sinceCheckBegan_.start();
  }
  if (diskCheck_.wait_for(5ms) != std::future_status::ready)
    return 20ms;
  ResultsByRequest now = controller_->results().byRequest(diskCheck_.get());
  JsonValue shown;
  for (const auto& [key, request] : now)
    shown.push_back({key, request.answerStep, request.results});
  if (std::string text = dump(shown); text != resultsAsShown_) {
    results_ = std::move(now);
    resultsAsShown_ = std::move(text);
    Q_EMIT resultsChanged();
  }
  return std::max<std::chrono::milliseconds>(2s, sinceCheckBegan_.elapsed() * 100ms); // A slow disk is asked seldom.
}

bool BridgeModel::stopStep() {
  const std::optional<RunningCommand> running = controller_->activity().describe();
  lastStopped_ = running ? StepId{running->step} : lastStopped_;
  controller_->activity().requestStop();
  const bool hasStopped = running || controller_->queue().stopBackgroundWork("the analyst");
  Q_EMIT statusChanged();
  return hasStopped;
}

Registration BridgeModel::registration() {
  return localRegistration(installationFolder() / "bin" / platform::programFileName("paraview-mcp"));
}

JsonValue BridgeModel::recall(const std::string& name, const JsonValue& fallback) const {
  const JsonValue& value = member(controller_->settings().panel, name);
  return value.type() == fallback.type() ? value : fallback;
}

void BridgeModel::remember(const std::string& name, const JsonValue& value) {
  if (member(controller_->settings().panel, name) != value)
    changeSettings([&](Settings& settings) { settings.panel[name] = value; });
}

void BridgeModel::noteStatusChange() {
  QMetaObject::invokeMethod(this, &BridgeModel::postponeFlush, Qt::QueuedConnection);
}

void BridgeModel::postponeFlush() {
  if (latestFlush_.hasExpired() && !controller_->activity().describe()) {
    flushTimer_.stop();
    latestFlush_.setRemainingTime(kLongestDelayMs);
    return flush(); // A lone command then shares one repaint with the view that it has drawn.
  }
  if (!flushTimer_.isActive() && !controller_->activity().describe())
    latestFlush_.setRemainingTime(kLongestDelayMs);
  if (!latestFlush_.hasExpired() || !flushTimer_.isActive())
    flushTimer_.start();
}

void BridgeModel::noteHistoryChange(StepId id) {
  changedSteps_.insert(id);
  noteStatusChange();
}

void BridgeModel::flush() {
  const std::set<StepId> changed = std::exchange(changedSteps_, {});
  for (const StepId id : changed.count(StepId::None) != 0 ? std::set{StepId::None} : changed)
    Q_EMIT historyChanged(numberOf(id));
  Q_EMIT statusChanged();
  // A new size climbs one parent with each pass of the event loop, and each pass would repaint.
  for (int level = 0; level < kDeepestLayout; ++level)
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

} // namespace pvmcp
