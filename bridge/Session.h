#pragma once

#include "bridge/Activity.h"
#include "bridge/Briefing.h"
#include "bridge/StepTransaction.h"
#include "history/files/FileVersions.h"

namespace pvmcp {

/// Runs commands as recorded steps. Main thread only.
class Session {
public:
  /// Code, and how to run it.
  struct Run {
    std::string code;
    std::string title;
    Json arguments;
    double timeoutSeconds = 0;
    bool rollback = false;
  };

  Session(History& history, Engine& engine, const Settings& settings, Activity& activity);

  /// Throws HistoryError, having run nothing, if the step cannot be put on disk first.
  Json execute(const Request& request, const Run& run);
  /// Logs a read-only command around `look`, which may give the step a title and a picture.
  Json look(const Request& request, const std::function<Json(Step&)>& look);
  Json checkpoint(const Request& request, const std::string& name, const std::string& note);
  /// A new recording and a fresh namespace. The scene stays.
  Json reset();

  /// Calls `store`. If the history fails, that becomes a notice instead of undoing work that is done.
  void tryStoring(Json& result, const std::function<void()>& store);
  /// The same for what `StepTransaction` gives.
  void reportUnsaved(Json& result, const std::string& cause);
  /// Hears each failure of the history.
  std::function<void(const std::string&)> historyFailed;

  History& history() { return history_; }
  Engine& engine() { return engine_; }
  const Settings& settings() const { return settings_; }
  Activity& activity() { return activity_; }
  Timeline& timeline() { return timeline_; }
  Briefing& briefing() { return briefing_; }
  FileVersions fileVersionsFor(Id step);

private:
  Outcome runCode(const Step& step, const Run& run, FileVersions& files);
  void diagnose(const Changes& changes, Outcome& outcome);
  void rollBack(Step& step, const Snapshot& before, FileVersions& files, Outcome& outcome);

  History& history_;
  Engine& engine_;
  const Settings& settings_;
  Activity& activity_;
  Timeline timeline_;
  Briefing briefing_;
};

/// For a restore's or a rollback's `not_restored`.
std::string untrackedLoss(Id step, const Strings& untracked);
/// Why a restoration is not done.
std::string explainRefusal(const Restoration& restoration);

} // namespace pvmcp
