#pragma once

#include "bridge/BridgeController.h"
#include "bridge/wire/ClientRegistration.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

namespace pvmcp {

/// Throws the error of a step that has failed.
inline void requireSuccess(const EditResult& step) {
  if (!step.ok)
    throw std::runtime_error(step.error);
}

/// The bridge, as the widgets see it: its events as signals, and its queue for the analyst's commands.
class BridgeModel : public QObject {
  Q_OBJECT

public:
  enum class State { Stopped, Listening, Connected, Running, Error };

  struct Status {
    State state;
    QString text;
    int percent = -1; ///< While running, if known.
    bool isStopping = false;
  };

  BridgeModel();
  void attach(BridgeController& controller) { controller_ = &controller; }

  BridgeController& controller() const { return *controller_; }
  History& history() const { return controller_->history(); }
  Timeline& timeline() const { return controller_->timeline(); }
  Status status() const;

  /// Queues a command as the analyst. `done` gets the reply, unless `context` has gone by then.
  void submit(const std::string& type, const JsonValue& params, QObject* context,
              const std::function<void(const JsonValue&)>& done);
  /// The same, but `done` gets the result. Its failure, or the command's, is shown over `parent`.
  void run(
      const std::string& type, const JsonValue& params, QWidget* parent,
      const std::function<void(const JsonValue&)>& done = [](const JsonValue&) {});
  /// For a quick command whose dialog needs the outcome at once. Gives the result, or throws WireError.
  JsonValue runNow(const std::string& type, const JsonValue& params = JsonValue::object());
  void changeSettings(const std::function<void(Settings&)>& change);

  /// Those of the current line, as they were when ParaView was last idle.
  const ResultsByRequest& results() const { return results_; }
  /// Works out their states again, while another thread waits for the disk. Gives when to call it next.
  std::chrono::milliseconds checkResults();
  /// Stops the running step, or else a study or an export. Gives false if there is none.
  bool stopStep();
  StepId lastStopped() const { return lastStopped_; }
  /// The `paraview-mcp` that belongs to this plugin, as clients are told to start it.
  static Registration registration();

  /// What the panel remembers between runs.
  JsonValue recall(const std::string& name, const JsonValue& fallback) const;
  void remember(const std::string& name, const JsonValue& value);

  /// These gather events, so that a burst of commands costs one repaint. The first is safe on any thread.
  void noteStatusChange();
  void noteHistoryChange(StepId id);
  void flush();

Q_SIGNALS:
  void statusChanged();
  /// For each entry that was added or altered; None when many may have been. Signals carry an id as its number,
  /// since Qt 6.8 cannot register an enum over `long`.
  void historyChanged(qint64 step);
  void resultsChanged();
  /// One part of the panel asks for another to be shown.
  void resultsWanted();
  void stepWanted(qint64 step);
  /// The analyst has taken the scene to another place in the history.
  void moved();

private:
  void postponeFlush();

  BridgeController* controller_ = nullptr;
  QTimer flushTimer_;
  QDeadlineTimer latestFlush_;
  std::set<StepId> changedSteps_;
  ResultsByRequest results_;
  std::string resultsAsShown_;
  std::future<ResultJudge::Differences> diskCheck_;
  QElapsedTimer sinceCheckBegan_;
  StepId lastStopped_ = StepId::None;
  int submitted_ = 0;
};

} // namespace pvmcp
