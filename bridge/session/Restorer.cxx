#include "bridge/session/Restorer.h"

#include "bridge/session/Losses.h"
#include "common/Files.h"
#include "scene/Derived.h"
#include "scene/SceneCode.h"

namespace pvmcp {
namespace {

/// The steps that one line has and another has not, and the other way round.
struct Fork {
  Fork(const std::vector<StepId>& from, const std::vector<StepId>& to) {
    const auto [left, entered] = std::mismatch(from.begin(), from.end(), to.begin(), to.end());
    leaving.assign(left, from.end());
    entering.assign(entered, to.end());
  }

  std::vector<StepId> leaving;
  std::vector<StepId> entering;
};

std::vector<StepId> lineUpTo(History& history, const Timeline& timeline, StepId head) {
  const std::vector<StepId>& current = timeline.line();
  if (!timeline.isOnLine(head))
    return history.line(head);
  return {current.begin(), std::upper_bound(current.begin(), current.end(), head)};
}

/// The file writes to undo and redo to get from step `from` to step `to`, which may be in another `recording`.
std::vector<FileMove> fileMovesBetween(History& history, const Timeline& timeline, StepId from, StepId to,
                                       RecordingId recording) {
  const std::vector<StepId> line = lineUpTo(history, timeline, to);
  Fork fork(lineUpTo(history, timeline, from), line);
  if (recording != timeline.recording() && fork.entering.size() == line.size()) {
    // That recording left its files as they were at its own head.
    Fork earlier(history.line(history.headOf(recording)), line);
    append(earlier.leaving, fork.leaving);
    // A trial is on no line, since it takes its own files back. One that crashed has not done that.
    if (const std::vector<StepOutline> steps = history.outline(recording); !steps.empty())
      if (const Step last = history.step(steps.back().id); last.status == StepStatus::Crashed && last.edit().trial)
        earlier.leaving.insert(std::upper_bound(earlier.leaving.begin(), earlier.leaving.end(), last.id), last.id);
    fork = earlier;
  }
  std::vector<FileMove> moves;
  for (auto id = fork.leaving.rbegin(); id != fork.leaving.rend(); ++id)
    moves.push_back({*id, Direction::Backward});
  for (const StepId id : fork.entering)
    moves.push_back({id, Direction::Forward});
  return moves;
}

StepId headAt(const Step& step, Moment moment) {
  return moment == Moment::Before ? step.parent : step.edit().trial ? step.id : step.headAfter();
}

} // namespace

Strings filesThatRestoringChanges(History& history, const Timeline& timeline, const Step& step, Moment moment) {
  FileVersions files = timeline.fileVersionsFor(StepId::None);
  return previewPuttingBack(files,
                            fileMovesBetween(history, timeline, timeline.head(), headAt(step, moment), step.recording));
}

std::optional<MoveResult> refusalOfImportedCode(const Step& step, const Snapshot& target, const Snapshot& now,
                                                bool isAgreed) {
  if (isAgreed || !step.effects.isImported)
    return std::nullopt;
  const Strings code =
      target.scene() ? codeIn(*target.scene(), now.scene() ? *now.scene() : Scene()) : Strings{target.script()};
  if (code.empty())
    return std::nullopt;
  MoveResult result = MoveResult::refusal(
      "this scene came in a bundle, and would run the code below. Read it, and pass run_code to go on.\n" +
      join(code, "\n"));
  result.importedCode = code;
  return result;
}

void MoveOptions::propose(Proposal& proposal) const {
  proposal.warnIf(putsFilesBack, "Files are put back too.");
  proposal.warnIf(restore.loadsPlugins, "Plugins are loaded.");
  proposal.warnIf(runsImportedCode, "Code from a bundle is run.");
}

void MoveOptions::declare(Parameters& parameters) {
  parameters.add("files", putsFilesBack, "Also put back the files that those steps wrote.");
  parameters.add("relocate", relocations, "Moved data: old path → new.");
  parameters.add("accept_inexact", restore.acceptsInexact, "Keep a result that fails verification.");
  parameters.add("load_plugins", restore.loadsPlugins, "Load the plugins that a refusal named.");
  parameters.add("run_code", runsImportedCode, "Run the code that a refusal showed.");
}

/// One attempt to reach a position.
class Restorer::Move : private Restorer {
public:
  Move(const Restorer& restorer, const Request& request, const MoveOptions& options)
      : Restorer(restorer), request_(request), options_(options), now_(timeline_.recordManualEdits().snapshot) {
    for (auto& [from, to] : options_.relocations)
      to = expandUser(to).string();
    if (!now_) // The current scene is captured even with snapshots off, so that a restore never loses it.
      now_ = snapshotter_.capture();
    origin_ = {timeline_.head(), now_.id()};
  }

  const Position& origin() const { return origin_; }
  const Snapshot& start() const { return now_; }
  /// After `to`, if that succeeded.
  const std::optional<UndoEntry>& operation() const { return operation_; }

  /// Plans to leave the files as they were at the end of another line, if that was asked for.
  void planFiles(StepId from, StepId to, RecordingId recording) {
    if (options_.putsFilesBack)
      for (const FileMove& move : fileMovesBetween(history_, timeline_, from, to, recording))
        planFiles(move);
  }

  /// Plans to keep each camera that has moved since that scene.
  void keepCamerasMovedSince(Hash scene) { camerasSince_ = history_.snapshots().load(scene).scene(); }

  void planFiles(const FileMove& move) { fileMoves_.push_back(move); }

  /// `subject` is the step that is undone, redone or restored to.
  MoveResult to(const Position& position, StepId subject, const std::string& title) {
    Snapshot target = history_.snapshots().load(position.snapshot);
    if (target.scene() && !options_.relocations.empty())
      target = relocated(*target.scene(), options_.relocations);
    if (target.scene() && camerasSince_ && now_.scene())
      target = withLaterCameras(*target.scene(), *camerasSince_, *now_.scene());

    Step planned;
    planned.details = MoveDetails{position.head, subject};
    StepTransaction transaction(timeline_, request_, title, now_, std::move(planned));
    Step& step = transaction.step();

    FileVersions files = timeline_.fileVersionsFor(step.id);
    notices_.tryStoring([&] { // First, since the target's readers may need them.
      step.effects.filesSkipped = putFilesBack(files, fileMoves_);
      step.effects.files = files.finish();
    });
    if (apply(target, step))
      takeLine(lineUpTo(history_, timeline_, position.head), target.scene() != nullptr,
               std::get<MoveDetails>(step.details));
    else if (!std::exchange(step.effects.files, {}).empty())
      notices_.tryStoring([&] { step.effects.filesSkipped = files.revert(); });

    auto [after, changes] = transaction.outcome();
    if (!after && !target.scene())
      after = target;
    snapshotter_.publishChanges();
    notices_.reportUnsaved(transaction.commit(after, changes));
    if (!step.failed())
      operation_ = {step.id, origin_, {step.headAfter(), step.after}, !step.effects.files.empty()};

    MoveResult result{{!step.failed(), step.error, step.id, step.effects}, title, step.move()};
    result.effects.changes = abridged(changes);
    return result;
  }

private:
  bool apply(const Snapshot& target, Step& step) {
    Restoration restoration;
    try {
      restoration = snapshotter_.restore(target, options_.restore);
    } catch (const std::exception& error) {
      step.error = error.what();
      return false;
    }
    StepEffects& effects = step.effects;
    effects.messages = restoration.messages;
    if (!restoration.isDone) {
      step.error = explainRefusal(restoration);
      auto& details = std::get<MoveDetails>(step.details);
      details.mismatches = restoration.mismatches;
      details.missingFiles = restoration.missingFiles;
      details.missingPlugins = restoration.missingPlugins;
      // Rolling back the failed restore recreated some proxies, so Python's variables are bound again.
      python_.moveVariables({});
      return false;
    }
    Strings& lost = effects.notRestored = restoration.lost;
    append(lost, restoration.mismatches);
    for (const FileMove& move : fileMoves_)
      if (const std::optional<Step> other = history_.find(move.step); other && !other->edit().untracked.empty())
        lost.push_back(untrackedLoss(move.step, other->edit().untracked));
    effects.isExact = lost.empty() && effects.filesSkipped.empty();
    step.warned = effects.isExact == false || !effects.messages.empty();
    return true;
  }

  void takeLine(std::vector<StepId> line, bool keepsVariables, MoveDetails& details) {
    const Fork fork(timeline_.line(), line);
    timeline_.setLine(std::move(line));
    if (!keepsVariables) {
      details.droppedVariables = python_.resetNamespace();
      return;
    }
    const auto stands = [](const Step& step) { return step.kind() == StepKind::Edit && !step.edit().isRolledBack; };
    if (const std::optional<Step> last = fork.entering.empty() ? std::nullopt : history_.find(fork.entering.back()))
      details.isFromEarlierRun = last->recording != timeline_.recording();
    LineChange change;
    for (const StepId id : fork.leaving)
      if (const std::optional<Step> step = history_.find(id); step && stands(*step))
        change.leaving.emplace_back(id, step->edit().variables);
    for (const StepId id : fork.entering)
      if (const std::optional<Step> step = history_.find(id); step && stands(*step))
        change.entering.push_back(id);
    const VariableChanges variables = python_.moveVariables(change);
    details.droppedVariables = variables.dropped;
    details.reboundVariables = variables.rebound;
    if (!variables.changedInside.empty())
      notices_.add("What the undone steps changed inside " + listed(variables.changedInside, 8) +
                   " is not taken back.");
  }

  const Request& request_;
  MoveOptions options_;
  Snapshot now_;
  Position origin_;
  std::vector<FileMove> fileMoves_;
  ScenePtr camerasSince_;
  std::optional<UndoEntry> operation_;
};

MoveResult Restorer::travel(const Request& request, Direction direction, std::size_t count,
                            const MoveOptions& options) {
  const bool backwards = direction == Direction::Backward;
  Move move(*this, request, options);
  std::vector<UndoEntry>& from = backwards ? timeline_.undoable() : timeline_.redoable();
  std::vector<UndoEntry>& to = backwards ? timeline_.redoable() : timeline_.undoable();
  if (from.size() < count)
    return MoveResult::refusal(from.empty()
                                   ? "there is nothing to " + request.type
                                   : "there is no more to " + request.type + " than " + counted(from.size(), "step"));

  const std::vector<UndoEntry> taken(from.rbegin(), from.rbegin() + static_cast<std::ptrdiff_t>(count));
  const Step step = history_.step(taken.back().step);
  Position target = backwards ? taken.back().before : taken.back().after;
  if (target.snapshot == Hash::None)
    target.snapshot = history_.snapshotAfter(step);
  if (target.snapshot == Hash::None)
    return MoveResult::refusal(fmt::format("there is no snapshot after step {}", step.id));

  StepId head = move.origin().head;
  for (const UndoEntry& operation : taken) {
    const Position& start = backwards ? operation.after : operation.before;
    const Position& end = backwards ? operation.before : operation.after;
    move.planFiles(std::exchange(head, end.head), operation.isRestoreWithFiles ? start.head : end.head, step.recording);
    if (operation.isRestoreWithFiles)
      move.planFiles({operation.step, direction});
  }
  if (options.keepsCamera)
    move.keepCamerasMovedSince((backwards ? taken.front().after : taken.front().before).snapshot);
  const std::string what =
      count > 1 ? counted(count, "step") : fmt::format("step {} by {}: {}", step.id, step.author, step.heading());
  MoveResult result = move.to(target, step.id, (backwards ? "Undid " : "Redid ") + what);
  if (move.operation()) {
    UndoEntry& nearest = *to.insert(to.end(), taken.begin(), taken.end());
    // The opposite operation then returns to the current scene, including its camera.
    (backwards ? nearest.after : nearest.before) = move.origin();
    from.resize(from.size() - count);
  }
  return result;
}

MoveResult Restorer::restore(const Request& request, StepId id, Moment moment, const MoveOptions& options) {
  const std::optional<Step> step = history_.find(id);
  if (!step)
    return MoveResult::refusal(fmt::format("there is no step {} in the history", id));
  if (step->kind() == StepKind::Query)
    return MoveResult::refusal(fmt::format("step {} ({}) changed nothing, so it has no snapshot", id, step->command));

  Move move(*this, request, options);
  Position target{step->parent, step->before};
  if (moment == Moment::After) {
    target = {headAt(*step, moment), history_.snapshotAfter(*step)};
    if (target.snapshot == Hash::None && id == move.origin().head)
      target.snapshot = move.origin().snapshot;
  }
  const std::string place = fmt::format("{} step {}", wordFor(moment), id);
  if (target.snapshot == Hash::None)
    return MoveResult::refusal(fmt::format("there is no snapshot {}. {}", place, step->edit().whyNoSnapshot));

  if (step->effects.isImported)
    if (const std::optional<MoveResult> refused = refusalOfImportedCode(
            *step, history_.snapshots().load(target.snapshot), move.start(), options.runsImportedCode))
      return *refused;
  move.planFiles(move.origin().head, target.head, step->recording);
  MoveResult result = move.to(target, id, "Restored to " + place);
  if (const std::optional<UndoEntry>& operation = move.operation()) {
    timeline_.undoable().push_back(*operation);
    timeline_.redoable().clear();
  }
  return result;
}

} // namespace pvmcp
