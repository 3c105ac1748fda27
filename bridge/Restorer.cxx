#include "bridge/Restorer.h"

#include "bridge/wire/Params.h"
#include "common/Files.h"
#include "history/files/FileRestorer.h"

#include <algorithm>

namespace pvmcp {
namespace {

Json refusal(const std::string& reason) {
  return {{"ok", false}, {"error", reason}};
}

/// The steps that one line has and another has not, and the other way round.
struct Fork {
  Fork(const std::vector<Id>& from, const std::vector<Id>& to) {
    const auto [left, entered] = std::mismatch(from.begin(), from.end(), to.begin(), to.end());
    leaving.assign(left, from.end());
    entering.assign(entered, to.end());
  }

  std::vector<Id> leaving;
  std::vector<Id> entering;
};

/// One attempt to reach a position.
class Move {
public:
  Move(Session& session, const Request& request) : session_(session), request_(request) {
    const Params params(request.params);
    wantsFiles_ = params.flag("files");
    options_ = {params.flag("accept_inexact"), params.flag("load_plugins")};
    const Json places = params.object("relocate");
    for (const auto& [from, to] : places.items())
      moves_[from] = expandUser(Params(places).text(from));
    now_ = session.timeline().catchUp().state;
    if (!now_) // Whatever the strategy, a restore must not cost the scene that it replaces.
      now_ = session.engine().capture();
    origin_ = {session.timeline().head(), now_->id()};
  }

  const Position& origin() const { return origin_; }
  /// After `to`.
  const Operation& operation() const { return operation_; }

  /// Plans to leave the files as they were at the end of another line, if that was asked for.
  void planFiles(Id from, Id to, Id recording) {
    if (!wantsFiles_)
      return;
    const std::vector<Id> line = lineTo(to);
    Fork fork(lineTo(from), line);
    if (recording != session_.timeline().recording() && fork.entering.size() == line.size()) {
      // That recording left its files as they were at its own head.
      Fork earlier(session_.history().line(session_.history().headOf(recording)), line);
      earlier.leaving.insert(earlier.leaving.end(), fork.leaving.begin(), fork.leaving.end());
      fork = earlier;
    }
    std::for_each(fork.leaving.rbegin(), fork.leaving.rend(), [&](Id id) { planFiles({id, Direction::Backward}); });
    for (const Id id : fork.entering)
      planFiles({id, Direction::Forward});
  }

  void planFiles(const FileMove& move) { fileMoves_.push_back(move); }

  /// `subject` is the step that is undone, redone or restored to.
  Json to(const Position& target, Id subject, const std::string& title) {
    StatePtr state = session_.history().states().load(target.state);
    if (!moves_.empty())
      state = relocated(*state, moves_);
    Step planned;
    planned.kind = StepKind::Move;
    planned.command = request_.type;
    planned.title = title;
    planned.details = {{"head", target.head}, {"step", subject}};
    StepTransaction transaction(session_.timeline(), std::move(planned), request_.caller, now_);
    Step& step = transaction.step();
    session_.activity().setStep(step.id);

    FileVersions files = session_.fileVersionsFor(step.id);
    session_.tryStoring(result_, [&] { // First, since the target's readers may need them.
      setIfAny(step.details, "files_skipped", putFilesBack(files, fileMoves_));
      setIfAny(step.details, "files", files.finish());
    });
    if (apply(*state, step))
      takeLine(lineTo(target.head), state->script().empty(), step);
    else if (step.details.erase("files") != 0)
      session_.tryStoring(result_, [&] { setIfAny(step.details, "files_skipped", files.revert()); });
    auto [after, changes] = transaction.outcome();
    if (!after && !state->script().empty())
      after = state;
    session_.engine().publishChanges();
    session_.reportUnsaved(result_, transaction.commit(after, changes));
    operation_ = {step.id, origin_, {target.head, step.after}, step.details.contains("files")};

    result_.update(step.details);
    result_.update({{"ok", step.error.empty()},
                    {"error", step.error.empty() ? Json() : Json(step.error)},
                    {"entry_id", step.id},
                    {"title", title},
                    {"changes", toJson(changes)}});
    if (const std::string warning = session_.briefing().circleWarning(request_.caller); !warning.empty())
      result_["hints"].push_back(warning);
    return result_;
  }

private:
  std::vector<Id> lineTo(Id head) {
    const std::vector<Id>& current = session_.timeline().line();
    const auto onLine = std::lower_bound(current.begin(), current.end(), head);
    return onLine != current.end() && *onLine == head ? std::vector<Id>(current.begin(), onLine + 1)
                                                      : session_.history().line(head);
  }

  bool apply(const State& target, Step& step) {
    Restoration restoration;
    try {
      restoration = session_.engine().restore(target, options_);
    } catch (const std::exception& error) {
      step.error = error.what();
      return false;
    }
    setIfAny(step.details, "messages", restoration.messages);
    if (!restoration.isDone) {
      step.error = explainRefusal(restoration);
      setIfAny(step.details, "mismatches", restoration.mismatches);
      setIfAny(step.details, "missing_files", restoration.missingFiles);
      setIfAny(step.details, "missing_plugins", restoration.missingPlugins);
      session_.engine().moveVariables({}); // Going back has made some proxies again.
      return false;
    }
    Strings& lost = restoration.lost;
    lost.insert(lost.end(), restoration.mismatches.begin(), restoration.mismatches.end());
    for (const FileMove& move : fileMoves_)
      if (const std::optional<Step> other = session_.history().find(move.step);
          other && other->details.contains("untracked"))
        lost.push_back(untrackedLoss(move.step, other->details["untracked"]));
    step.details["exact"] = lost.empty() && !step.details.contains("files_skipped");
    setIfAny(step.details, "not_restored", lost);
    step.warned = step.details["exact"] == false || !restoration.messages.empty();
    return true;
  }

  void takeLine(std::vector<Id> line, bool keepsVariables, Step& step) {
    const Fork fork(session_.timeline().line(), line);
    session_.timeline().setLine(std::move(line));
    if (!keepsVariables) {
      step.details["dropped_variables"] = session_.engine().resetNamespace();
      return;
    }
    LineChange change;
    const auto addStanding = [&](Id id, bool isLeaving) {
      const std::optional<Step> other = session_.history().find(id);
      if (!other || other->kind != StepKind::Edit || other->details.contains("rolled_back"))
        return;
      if (isLeaving)
        change.leaving.emplace_back(id, other->details.value("variables", Strings()));
      else
        change.entering.push_back(id);
    };
    for (const Id id : fork.leaving)
      addStanding(id, true);
    for (const Id id : fork.entering)
      addStanding(id, false);
    const VariableChanges variables = session_.engine().moveVariables(change);
    step.details["dropped_variables"] = variables.dropped;
    setIfAny(step.details, "rebound_variables", variables.rebound);
    if (!variables.changedInside.empty())
      result_["notices"].push_back("What the undone steps changed inside " + listed(variables.changedInside, 8) +
                                   " is not taken back.");
  }

  Session& session_;
  const Request& request_;
  bool wantsFiles_ = false;
  RestoreOptions options_;
  std::map<std::string, std::string> moves_;
  std::vector<FileMove> fileMoves_;
  StatePtr now_;
  Position origin_;
  Operation operation_;
  Json result_{{"notices", Json::array()}};
};

/// smstate takes no snapshot after a step, but the next step's is the same thing.
Hash stateAfter(History& history, const Step& step) {
  if (step.after != 0 || step.before == 0 || step.status == status::kCrashed)
    return step.after;
  return history.database().integer(
      "SELECT state_before FROM steps WHERE recording = ? AND id > ? AND kind != 1 ORDER BY id", step.recording,
      step.id);
}

/// Undoes or redoes: moves operations from the top of one stack to the other.
Json travel(Session& session, const Request& request, bool backwards) {
  const auto count = static_cast<std::size_t>(Params(request.params).integer("steps", 1, Params::kLargest, 1));
  Move move(session, request);
  std::vector<Operation>& from = backwards ? session.timeline().undoable() : session.timeline().redoable();
  std::vector<Operation>& to = backwards ? session.timeline().redoable() : session.timeline().undoable();
  if (from.size() < count)
    return refusal(from.empty() ? "there is nothing to " + request.type
                                : "there is no more to " + request.type + " than " + counted(from.size(), "step"));

  const Operation last = from[from.size() - count];
  const Step step = session.history().step(last.step);
  Position target = backwards ? last.before : last.after;
  if (target.state == 0)
    target.state = stateAfter(session.history(), step);
  if (target.state == 0)
    return refusal("there is no snapshot after step " + std::to_string(step.id));
  const std::string what = count > 1 ? counted(count, "step")
                                     : "step " + std::to_string(step.id) + " by " + step.author + ": " + step.heading();
  Id head = move.origin().head;
  std::for_each(from.rbegin(), from.rbegin() + static_cast<std::ptrdiff_t>(count), [&](const Operation& operation) {
    const Position& start = backwards ? operation.after : operation.before;
    const Position& end = backwards ? operation.before : operation.after;
    move.planFiles(std::exchange(head, end.head), operation.isRestoreWithFiles ? start.head : end.head, step.recording);
    if (operation.isRestoreWithFiles)
      move.planFiles({operation.step, backwards ? Direction::Backward : Direction::Forward});
  });
  Json result = move.to(target, step.id, (backwards ? "Undid " : "Redid ") + what);
  if (result["ok"] == true) {
    (backwards ? from.back().after : from.back().before) = move.origin(); // With the camera as it was left.
    to.insert(to.end(), from.rbegin(), from.rbegin() + static_cast<std::ptrdiff_t>(count));
    from.resize(from.size() - count);
  }
  return result;
}

} // namespace

Json restoreStep(Session& session, const Request& request) {
  const Params params(request.params);
  const Id id = params.integer("entry_id", -Params::kLargest, Params::kLargest);
  const std::string when = params.choice("when", {"before", "after"});
  const std::string name = "step " + std::to_string(id);
  const std::optional<Step> step = session.history().find(id);
  if (!step)
    return refusal("there is no " + name + " in the history");
  if (step->kind == StepKind::Look)
    return refusal(name + " (" + step->command + ") changed nothing, so it has no snapshot");

  Move move(session, request);
  Position target{step->parent, step->before};
  if (when == "after") {
    const bool movedHead = step->kind == StepKind::Move && !step->failed();
    target = {movedHead                      ? step->details.value("head", Id{0})
              : step->kind == StepKind::Move ? step->parent
                                             : id,
              stateAfter(session.history(), *step)};
    if (target.state == 0 && id == move.origin().head)
      target.state = move.origin().state;
  }
  if (target.state == 0)
    return refusal("there is no snapshot " + when + " " + name + ". " + textOf(step->details, "no_snapshot"));

  move.planFiles(move.origin().head, target.head, step->recording);
  Json result = move.to(target, step->id, "Restored to " + when + " " + name);
  if (result["ok"] == true) {
    session.timeline().undoable().push_back(move.operation());
    session.timeline().redoable().clear();
  }
  return result;
}

Json undo(Session& session, const Request& request) {
  return travel(session, request, true);
}

Json redo(Session& session, const Request& request) {
  return travel(session, request, false);
}

} // namespace pvmcp
