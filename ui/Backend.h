#pragma once

#include "bridge/BridgeController.h"

#include <QDeadlineTimer>
#include <QObject>
#include <QTimer>

#include <set>

namespace pvmcp {

inline QString toQt(const std::string& text) {
  return QString::fromStdString(text);
}

/// The bridge, as the widgets see it: its events as signals, and its queue for the analyst's commands.
class Backend : public QObject {
  Q_OBJECT

public:
  enum class State { Stopped, Listening, Connected, Running, Error };

  struct Status {
    State state;
    QString text;
    int percent = -1; ///< While running, if known.
  };

  Backend();
  void attach(BridgeController& controller) { controller_ = &controller; }

  BridgeController& controller() const { return *controller_; }
  History& history() const { return controller_->session().history(); }
  Timeline& timeline() const { return controller_->session().timeline(); }
  Status status() const;

  /// Queues a command as the analyst. `done` gets the reply, unless `context` has gone by then.
  void submit(const std::string& type, const Json& params, QObject* context,
              const std::function<void(const Json&)>& done);
  void changeSettings(const std::function<void(Settings&)>& change);

  /// What the panel remembers between runs.
  Json recall(const std::string& name, const Json& fallback) const;
  void remember(const std::string& name, const Json& value);

  /// These gather events, so that a burst of commands costs one repaint. The first is safe on any thread.
  void noteStatusChange();
  void noteHistoryChange(Id id);
  void flush();

Q_SIGNALS:
  void statusChanged();
  /// For each entry that was added or altered; 0 when many may have been.
  void historyChanged(qint64 id);

private:
  void postponeFlush();

  BridgeController* controller_ = nullptr;
  QTimer flushTimer_;
  QDeadlineTimer latestFlush_;
  std::set<Id> changedSteps_;
  int submitted_ = 0;
};

} // namespace pvmcp
