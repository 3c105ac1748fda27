#include "ui/Backend.h"

#include <QPointer>

namespace pvmcp {
namespace {

// A repaint composes the whole window anew, which without a GPU costs as much as twenty commands.
constexpr int kPauseMs = 40;
constexpr int kLongestDelayMs = 400;

} // namespace

Backend::Backend() {
  flushTimer_.setSingleShot(true);
  flushTimer_.setInterval(kPauseMs);
  connect(&flushTimer_, &QTimer::timeout, this, &Backend::flush);
}

Backend::Status Backend::status() const {
  if (const Json running = controller_->session().activity().describe(); !running.is_null()) {
    QString text = tr("Running step %1 for %2, %3")
                       .arg(toQt(dump(running["entry_id"])), toQt(running["client"]),
                            toQt(formatDuration(running["elapsed_s"].get<double>() * 1000)));
    for (const char* part : {"task", "stopping"})
      text += running.contains(part) ? " · " + toQt(running[part]) : "";
    return {State::Running, text, static_cast<int>(running.value("progress", -0.01) * 100)};
  }
  if (submitted_ > 0)
    return {State::Running, tr("Working…")};
  if (!controller_->listenError().empty())
    return {State::Error, tr("Error: %1").arg(toQt(controller_->listenError()))};
  const SocketBridge* socket = controller_->socket();
  if (!socket)
    return {State::Stopped, tr("Stopped")};
  const Strings clients = socket->clients();
  if (clients.empty())
    return {State::Listening, tr("Listening on %1:%2").arg(toQt(socket->host())).arg(socket->port())};
  return {State::Connected, tr("Connected: %1").arg(toQt(listed(clients, 4)))};
}

void Backend::submit(const std::string& type, const Json& params, QObject* context,
                     const std::function<void(const Json&)>& done) {
  ++submitted_;
  Q_EMIT statusChanged(); // Painted now, since nothing is while the command runs.
  controller_->queue().submit({type, params}, [this, guard = QPointer(context), done](const Json& reply) {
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

void Backend::changeSettings(const std::function<void(Settings&)>& change) {
  Settings settings = controller_->settings();
  change(settings);
  controller_->changeSettings(settings);
}

Json Backend::recall(const std::string& name, const Json& fallback) const {
  const Json& value = member(controller_->settings().panel, name);
  return value.type() == fallback.type() ? value : fallback;
}

void Backend::remember(const std::string& name, const Json& value) {
  if (member(controller_->settings().panel, name) != value)
    changeSettings([&](Settings& settings) { settings.panel[name] = value; });
}

void Backend::noteStatusChange() {
  QMetaObject::invokeMethod(this, &Backend::postponeFlush, Qt::QueuedConnection);
}

void Backend::postponeFlush() {
  if (!flushTimer_.isActive())
    latestFlush_.setRemainingTime(kLongestDelayMs);
  if (!latestFlush_.hasExpired())
    flushTimer_.start();
}

void Backend::noteHistoryChange(Id id) {
  changedSteps_.insert(id);
  noteStatusChange();
}

void Backend::flush() {
  const std::set<Id> changed = std::exchange(changedSteps_, {});
  for (const Id id : changed.count(0) != 0 ? std::set<Id>{0} : changed)
    Q_EMIT historyChanged(id);
  Q_EMIT statusChanged();
}

} // namespace pvmcp
