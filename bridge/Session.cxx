#include "bridge/Session.h"

#include "bridge/wire/Protocol.h"
#include "common/ScopeExit.h"

namespace pvmcp {

Session::Session(History& history, Engine& engine, const Settings& settings, Activity& activity)
    : history_(history), engine_(engine), settings_(settings), activity_(activity),
      timeline_(history, engine, settings), files_(history.database()) {
  timeline_.stepEnded = [this](const Step& step, const Caller& caller) {
    briefing_.observe(step, caller, timeline_.line());
  };
}

FileVersions& Session::files() {
  files_.setLimits({settings_.fileVersions, settings_.fileMegabytes});
  return files_;
}

void Session::tryStoring(Json& result, const std::function<void()>& store) {
  try {
    store();
  } catch (const HistoryError& error) {
    const std::string message = "The history could not be written: " + std::string(error.what());
    result["notices"].push_back(message);
    if (historyFailed)
      historyFailed(message);
  } catch (const std::system_error& error) {
    result["notices"].push_back("A file's version could not be kept: " + std::string(error.what()));
  }
}

Outcome Session::runCode(const Step& step, const Run& run, Json& result) {
  const auto willWrite = [&](const std::filesystem::path& path, bool family) {
    tryStoring(result, [&] { files().willWrite(path, family); });
  };
  files_.beginStep(step.id);
  activity_.setStep(step.id);
  activity_.beginInterruptible(run.timeoutSeconds);
  const ScopeExit done([this] { activity_.endInterruptible(); });
  Outcome outcome;
  try {
    outcome = engine_.execute({run.code, "<step " + std::to_string(step.id) + ">", run.arguments, willWrite});
  } catch (const std::runtime_error& error) {
    outcome.error = error.what();
  }
  if (outcome.interrupted)
    outcome.error = activity_.stop() == Activity::Stop::TimedOut
                        ? "TimeoutError: the step timed out after " + formatDuration(run.timeoutSeconds * 1000)
                        : "Cancelled: the step was stopped";
  return outcome;
}

void Session::rollBack(Step& step, const Snapshot& before, Outcome& outcome) {
  try {
    if (!before.state)
      throw std::runtime_error("there is no snapshot to go back to");
    for (const Json& file : files().revert()) // First, since readers may need them.
      outcome.hints.push_back("The rollback left " + textOf(file, "path") + ": " + textOf(file, "reason"));
    step.details.erase("files");
    const Restoration restoration = engine_.restore(*before.state, true);
    engine_.revertVariables();
    outcome.variables.clear();
    step.details["rolled_back"] = true;
    for (const Strings& faults : {restoration.mismatches, restoration.lost})
      if (!faults.empty())
        outcome.hints.push_back("The rollback is not exact: " + listed(faults, 5));
  } catch (const std::runtime_error& error) {
    outcome.hints.push_back("The step could not be rolled back: " + std::string(error.what()));
  }
}

Json Session::execute(const Request& request, const Run& run) {
  if (run.code.size() > limits::kCodeBytes)
    throw std::invalid_argument("the code takes " + std::to_string(run.code.size()) + " bytes; the limit is 4 MiB");
  const Snapshot before = timeline_.catchUp();
  Step step;
  step.command = request.type;
  step.title = shortened(firstLine(run.title), 200);
  step.code = run.code;
  setIfAny(step.details, "arguments", run.arguments);
  setIfAny(step.details, "no_snapshot", before.whyNot);
  timeline_.begin(step, request.caller, before.state);

  Json result{{"notices", before.whyNot.empty() ? Json::array() : Json::array({before.whyNot})}};
  Outcome outcome = runCode(step, run, result);
  tryStoring(result, [&] { setIfAny(step.details, "files", files().finishStep()); });

  const bool isNative = before.state && before.state->script().empty();
  StatePtr after = isNative ? timeline_.snapshot().state : nullptr;
  Changes changes = after ? describeChanges(*before.state, *after) : Changes();
  if (!outcome.interrupted)
    for (std::string& hint : engine_.diagnose(changes, outcome))
      outcome.hints.push_back(std::move(hint));
  const bool hasChanged = !after || after->id() != before.state->id();
  if (run.rollback && !outcome.error.empty()) {
    rollBack(step, before, outcome);
    after = isNative ? timeline_.snapshot().state : nullptr;
    changes = after ? describeChanges(*before.state, *after) : Changes();
  }
  if (hasChanged)
    engine_.publishChanges();

  if (outcome.interrupted)
    step.status = startsWith(outcome.error, "Timeout") ? status::kTimeout : status::kCancelled;
  step.out = outcome.out;
  step.err = outcome.err;
  step.error = outcome.error;
  step.warned = !outcome.messages.empty() || (!outcome.hints.empty() && outcome.error.empty());
  setIfAny(step.details, "traceback", outcome.traceback);
  setIfAny(step.details, "value", outcome.value);
  setIfAny(step.details, "messages", outcome.messages);
  setIfAny(step.details, "hints", outcome.hints);
  setIfAny(step.details, "variables", outcome.variables);
  tryStoring(result, [&] { timeline_.finish(step, request.caller, changes, after); });

  if (std::string warning = briefing_.circleWarning(request.caller); !warning.empty())
    outcome.hints.push_back(std::move(warning));
  const auto orNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  result.update({{"ok", outcome.error.empty()},
                 {"entry_id", step.id},
                 {"status", step.status},
                 {"stdout", outcome.out},
                 {"stderr", outcome.err},
                 {"error", orNull(outcome.error)},
                 {"traceback", orNull(outcome.traceback)},
                 {"value", orNull(outcome.value)},
                 {"messages", outcome.messages},
                 {"changes", toJson(changes)},
                 {"hints", outcome.hints},
                 {"has_snapshot", before.state != nullptr}});
  for (const char* detail : {"files", "rolled_back"})
    setIfAny(result, detail, member(step.details, detail));
  return result;
}

Json Session::look(const Request& request, const std::function<Json(Step&)>& look) {
  Step step;
  step.kind = StepKind::Look;
  step.command = request.type;
  if (dump(request.params).size() < 4096)
    setIfAny(step.details, "params", request.params);
  Json trouble;
  tryStoring(trouble, [&] {
    if (timeline_.isFollowingScene())
      timeline_.catchUp();
    timeline_.begin(step, request.caller, nullptr);
  });
  activity_.setStep(step.id);
  const auto finish = [&] {
    if (step.id != 0)
      tryStoring(trouble, [&] { timeline_.finish(step, request.caller, {}, nullptr); });
  };

  Json result;
  try {
    result = look(step);
  } catch (const std::exception& error) {
    step.error = error.what();
    finish();
    throw;
  }
  finish();
  result["entry_id"] = step.id;
  setIfAny(result, "notices", member(trouble, "notices"));
  return result;
}

Json Session::checkpoint(const Request& request, const std::string& name, const std::string& note) {
  const Snapshot now = timeline_.catchUp();
  if (!now.state)
    throw std::runtime_error(now.whyNot.empty() ? "snapshots are switched off" : now.whyNot);
  Step step;
  step.command = request.type;
  step.title = shortened(firstLine(name), 200);
  timeline_.begin(step, request.caller, now.state);
  timeline_.finish(step, request.caller, {}, now.state);
  history_.bookmark(step.id, true, note);
  return {{"ok", true}, {"entry_id", step.id}};
}

Json Session::reset() {
  if (timeline_.isFollowingScene())
    timeline_.catchUp();
  timeline_.startRecording();
  engine_.resetNamespace();
  return {{"ok", true}, {"recording", timeline_.recording()}};
}

} // namespace pvmcp
