#include "bridge/Restorer.h"

#include "bridge/wire/Params.h"
#include "common/Files.h"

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
    putFilesBack_ = params.flag("files");
    acceptInexact_ = params.flag("accept_inexact");
    const Json places = params.object("relocate");
    for (const auto& [from, to] : places.items())
      moves_[from] = expandUser(Params(places).text(from));
    now_ = session.timeline().catchUp().state;
    if (!now_) // Whatever the strategy, a restore must not cost the scene that it replaces.
      now_ = session.engine().capture();
    origin_ = {session.timeline().head(), now_->id()};
  }

  const Position& origin() const { return origin_; }
  const Step& step() const { return step_; }

  /// `subject` is the step that is undone, redone or restored to.
  Json to(const Position& target, const Step& subject, const std::string& title) {
    StatePtr state = session_.history().states().load(target.state);
    if (!moves_.empty())
      state = relocated(*state, moves_);
    step_.kind = StepKind::Move;
    step_.command = request_.type;
    step_.title = title;
    step_.details = {{"head", target.head}, {"step", subject.id}};
    session_.timeline().begin(step_, request_.caller, now_);
    session_.activity().setStep(step_.id);

    const bool isNative = state->script().empty();
    std::vector<Id> line = lineTo(target.head);
    if (putFilesBack_) // First, since the target's readers may need them.
      session_.tryStoring(result_, [&] { putFilesBack(line, subject.recording); });
    if (checkFiles(*state) && apply(*state))
      takeLine(std::move(line), isNative);
    else if (step_.details.erase("files") != 0)
      session_.tryStoring(result_, [&] { setIfAny(step_.details, "files_skipped", session_.files().revert()); });
    const StatePtr after = session_.settings().strategy() == "native" ? session_.timeline().snapshot().state
                           : isNative                                 ? nullptr
                                                                      : state;
    const bool comparable = after && now_->script().empty() && after->script().empty();
    const Changes changes = comparable ? describeChanges(*now_, *after) : Changes();
    session_.engine().publishChanges();
    session_.tryStoring(result_, [&] { session_.timeline().finish(step_, request_.caller, changes, after); });

    result_.update(step_.details);
    result_.update({{"ok", step_.error.empty()},
                    {"error", step_.error.empty() ? Json() : Json(step_.error)},
                    {"entry_id", step_.id},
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

  void putFilesBack(const std::vector<Id>& line, Id recording) {
    Fork fork(session_.timeline().line(), line);
    if (recording != session_.timeline().recording() && fork.entering.size() == line.size()) {
      // That recording left its files as they were at its own head.
      Fork earlier(session_.history().line(session_.history().headOf(recording)), line);
      earlier.leaving.insert(earlier.leaving.end(), fork.leaving.begin(), fork.leaving.end());
      fork = earlier;
    }
    session_.files().beginStep(step_.id);
    setIfAny(step_.details, "files_skipped", session_.files().move(fork.leaving, fork.entering));
    setIfAny(step_.details, "files", session_.files().finishStep());
  }

  bool wasPutBack(const std::string& path) const {
    const Json& files = member(step_.details, "files");
    return std::any_of(files.begin(), files.end(), [&](const Json& file) { return file["path"] == path; });
  }

  /// Refuses if a file is needed and missing, and notes the others that are not as they were.
  bool checkFiles(const State& target) {
    State readAgain;
    for (const auto& [key, record] : target.records())
      if (const RecordPtr live = now_->find(key); !live || live->hash != record->hash)
        readAgain.set(key, record);
    const Json needed = filesOf(readAgain);
    const Json all = filesOf(target);
    Strings missing;
    for (const auto& [path, stamp] : all.items()) {
      const Json current = stamp.is_null() ? Json() : session_.engine().fileStamp(path);
      if (current == stamp)
        continue;
      if (current.is_null() && needed.contains(path))
        missing.push_back(path);
      else if (current.is_null())
        result_["notices"].push_back(path + " is missing; its reader still holds the data");
      else if ((moves_.empty() && !wasPutBack(path)) || current[0] != stamp[0]) // Those have a new time.
        result_["notices"].push_back(path + " has changed since it was read");
    }
    if (!missing.empty()) {
      step_.error = "this state reads files that are missing: " + listed(missing, 5) +
                    ". Say where they are now with relocate: {\"old file or folder\": \"new one\"}";
      step_.details["missing_files"] = missing;
    }
    return missing.empty();
  }

  bool apply(const State& target) {
    try {
      Restoration restoration = session_.engine().restore(target, acceptInexact_);
      setIfAny(step_.details, "messages", restoration.messages);
      if (restoration.reverted) {
        step_.error =
            "the result did not match, so the pipeline is as it was before: " + listed(restoration.mismatches, 5) +
            ". accept_inexact keeps such a result";
        step_.details["mismatches"] = restoration.mismatches;
        return false;
      }
      restoration.lost.insert(restoration.lost.end(), restoration.mismatches.begin(), restoration.mismatches.end());
      step_.details["exact"] = restoration.lost.empty();
      setIfAny(step_.details, "not_restored", restoration.lost);
      step_.warned = !restoration.lost.empty() || !restoration.messages.empty();
      return true;
    } catch (const std::runtime_error& error) {
      step_.error = error.what();
      return false;
    }
  }

  void takeLine(std::vector<Id> line, bool keepsVariables) {
    Strings touched;
    for (const Id id : Fork(session_.timeline().line(), line).leaving)
      if (const std::optional<Step> step = session_.history().find(id))
        for (const Json& name : member(step->details, "variables"))
          touched.push_back(name);
    step_.details["dropped_variables"] =
        keepsVariables ? session_.engine().dropVariables(touched) : session_.engine().resetNamespace();
    session_.timeline().setLine(std::move(line));
  }

  Session& session_;
  const Request& request_;
  bool putFilesBack_ = false;
  bool acceptInexact_ = false;
  std::map<std::string, std::string> moves_;
  StatePtr now_;
  Position origin_;
  Step step_;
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
  Json result = move.to(target, step, (backwards ? "Undid " : "Redid ") + what);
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

  Json result = move.to(target, *step, "Restored to " + when + " " + name);
  if (result["ok"] == true) {
    session.timeline().undoable().push_back({move.step().id, move.origin(), {target.head, move.step().after}});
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
