#include "bridge/Session.h"

#include "bridge/wire/Protocol.h"
#include "common/ScopeExit.h"

namespace pvmcp {

Session::Session(History& history, Engine& engine, const Settings& settings, Activity& activity)
    : history_(history), engine_(engine), settings_(settings), activity_(activity),
      timeline_(history, engine, settings) {
  timeline_.stepEnded = [this](const Step& step, const Caller& caller) {
    briefing_.observe(step, caller, timeline_.line());
  };
}

std::string untrackedLoss(Id step, const Strings& untracked) {
  return "any file that step " + std::to_string(step) + " changed when it " + listed(untracked, 3);
}

std::string explainRefusal(const Restoration& restoration) {
  if (!restoration.missingFiles.empty())
    return "this state reads files that are missing: " + listed(restoration.missingFiles, 5) +
           ". Say where they are now with relocate: {\"old file or folder\": \"new one\"}";
  if (!restoration.mismatches.empty())
    return "the result did not match, so the pipeline is as it was before: " + listed(restoration.mismatches, 5) +
           ". accept_inexact keeps such a result";
  Strings plugins;
  for (const Json& plugin : restoration.missingPlugins)
    plugins.push_back(textOf(plugin, "name") + " (" + textOf(plugin, "path") + ")");
  return "this state needs plugins that are not loaded: " + listed(plugins, 5) +
         ". load_plugins loads them from there, which runs their code; accept_inexact goes on without them";
}

FileVersions Session::fileVersionsFor(Id step) {
  return {history_.database(), step, {settings_.fileVersions, settings_.fileMegabytes}};
}

void Session::reportUnsaved(Json& result, const std::string& cause) {
  if (cause.empty())
    return;
  const std::string message = "The history could not be written: " + cause;
  result["notices"].push_back(message);
  if (historyFailed)
    historyFailed(message);
}

void Session::tryStoring(Json& result, const std::function<void()>& store) {
  try {
    store();
  } catch (const HistoryError& error) {
    reportUnsaved(result, error.what());
  } catch (const std::system_error& error) {
    result["notices"].push_back("A file's version could not be kept: " + std::string(error.what()));
  }
}

Outcome Session::runCode(const Step& step, const Run& run, FileVersions& files) {
  Outcome outcome;
  activity_.setStep(step.id);
  activity_.beginInterruptible(run.timeoutSeconds);
  const ScopeExit done([&] { activity_.endInterruptible(outcome.interrupted); });
  try {
    outcome = engine_.execute({run.code, step.id, run.arguments, &files});
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  if (outcome.interrupted)
    outcome.error = activity_.stop() == Activity::Stop::TimedOut
                        ? "TimeoutError: the step timed out after " + formatDuration(run.timeoutSeconds * 1000)
                        : "Cancelled: the step was stopped";
  return {outcome}; // A copy, since `done` still reads it.
}

void Session::diagnose(const Changes& changes, Outcome& outcome) {
  try {
    for (std::string& hint : engine_.diagnose(changes, outcome))
      outcome.hints.push_back(std::move(hint));
  } catch (const std::exception& error) {
    outcome.hints.push_back("The step's changes could not be checked: " + std::string(error.what()));
  }
}

void Session::rollBack(Step& step, const Snapshot& before, FileVersions& files, Outcome& outcome) {
  try {
    if (!before.state)
      throw std::runtime_error("there is no snapshot to go back to");
    const Json left = files.revert(); // First, since readers may need them.
    Json stillWritten;
    for (const Json& file : member(step.details, "files"))
      if (std::any_of(left.begin(), left.end(), [&](const Json& other) { return other["path"] == file["path"]; }))
        stillWritten.push_back(file);
    step.details.erase("files");
    setIfAny(step.details, "files", stillWritten);
    setIfAny(step.details, "files_skipped", left);

    Restoration restoration = engine_.restore(*before.state, {true});
    if (!restoration.isDone)
      throw std::runtime_error(explainRefusal(restoration));
    Strings& lost = restoration.lost;
    lost.insert(lost.end(), restoration.mismatches.begin(), restoration.mismatches.end());
    if (!outcome.untracked.empty())
      lost.push_back(untrackedLoss(step.id, outcome.untracked));
    const VariableChanges variables = engine_.moveVariables({{{step.id, std::exchange(outcome.variables, {})}}, {}});
    if (!variables.changedInside.empty())
      lost.push_back("what changed inside " + listed(variables.changedInside, 8));
    step.details["rolled_back"] = true;
    step.details["exact"] = lost.empty() && left.empty();
    setIfAny(step.details, "not_restored", lost);
  } catch (const std::exception& error) {
    outcome.hints.push_back("The step could not be rolled back: " + std::string(error.what()));
  }
}

Json Session::execute(const Request& request, const Run& run) {
  if (run.code.size() > limits::kCodeBytes)
    throw std::invalid_argument("the code takes " + std::to_string(run.code.size()) + " bytes; the limit is 4 MiB");
  const Snapshot before = timeline_.catchUp();
  Step planned;
  planned.command = request.type;
  planned.title = shortened(firstLine(run.title), 200);
  planned.code = run.code;
  setIfAny(planned.details, "arguments", run.arguments);
  setIfAny(planned.details, "no_snapshot", before.whyNot);
  StepTransaction transaction(timeline_, std::move(planned), request.caller, before.state);
  Step& step = transaction.step();

  Json result{{"notices", before.whyNot.empty() ? Json::array() : Json::array({before.whyNot})}};
  FileVersions files = fileVersionsFor(step.id);
  Outcome outcome = runCode(step, run, files);
  tryStoring(result, [&] { setIfAny(step.details, "files", files.finish()); });
  for (const Json& fault : files.faults())
    result["notices"].push_back(textOf(fault, "path") + ": " + textOf(fault, "reason"));

  auto [after, changes] = transaction.outcome();
  if (!outcome.interrupted && !outcome.mustRollBack)
    diagnose(changes, outcome);
  const bool hasChanged = !after || after->id() != before.state->id();
  if ((run.rollback || outcome.mustRollBack) && !outcome.error.empty()) {
    rollBack(step, before, files, outcome);
    std::tie(after, changes) = transaction.outcome();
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
  setIfAny(step.details, "untracked", outcome.untracked);
  reportUnsaved(result, transaction.commit(after, changes));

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
  for (const char* detail : {"files", "files_skipped", "rolled_back", "exact", "not_restored"})
    setIfAny(result, detail, member(step.details, detail));
  return result;
}

Json Session::look(const Request& request, const std::function<Json(Step&)>& look) {
  Step unrecorded; // Looking goes on when the disk is full.
  unrecorded.kind = StepKind::Look;
  unrecorded.command = request.type;
  if (dump(request.params).size() < 4096)
    setIfAny(unrecorded.details, "params", request.params);
  Json trouble;
  std::optional<StepTransaction> transaction;
  tryStoring(trouble, [&] {
    if (timeline_.isFollowingScene())
      timeline_.catchUp();
    transaction.emplace(timeline_, unrecorded, request.caller, nullptr);
  });
  Step& step = transaction ? transaction->step() : unrecorded;
  activity_.setStep(step.id);

  Json result;
  try {
    result = look(step);
  } catch (const std::exception& error) {
    if (transaction)
      reportUnsaved(trouble, transaction->abandon(error.what()));
    throw;
  }
  if (transaction)
    reportUnsaved(trouble, transaction->commit(nullptr, {}));
  result["entry_id"] = step.id;
  setIfAny(result, "notices", member(trouble, "notices"));
  return result;
}

Json Session::checkpoint(const Request& request, const std::string& name, const std::string& note) {
  const Snapshot now = timeline_.catchUp();
  if (!now.state)
    throw std::runtime_error(now.whyNot.empty() ? "snapshots are switched off" : now.whyNot);
  Step planned;
  planned.command = request.type;
  planned.title = shortened(firstLine(name), 200);
  StepTransaction transaction(timeline_, std::move(planned), request.caller, now.state);
  Json result{{"ok", true}, {"entry_id", transaction.step().id}};
  reportUnsaved(result, transaction.commit(now.state, {}));
  history_.bookmark(transaction.step().id, true, note);
  return result;
}

Json Session::reset() {
  if (timeline_.isFollowingScene())
    timeline_.catchUp();
  timeline_.startRecording();
  engine_.resetNamespace();
  return {{"ok", true}, {"recording", timeline_.recording()}};
}

} // namespace pvmcp
