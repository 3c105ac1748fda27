#include "bridge/session/StepRunner.h"

#include "bridge/session/Figures.h"
#include "bridge/session/Losses.h"
#include "common/Files.h"
#include "common/ScopeExit.h"
#include "history/results/Answer.h"
#include "scene/Derived.h"
#include "scene/Merge.h"
#include "scene/PatchAsPython.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

void takeOutcome(Step& step, const Outcome& outcome) {
  step.out = outcome.out;
  step.err = outcome.err;
  step.error = outcome.error;
  step.warned = !outcome.messages.empty() || (!outcome.hints.empty() && outcome.error.empty());
  step.effects.messages = outcome.messages;
  auto& edit = std::get<EditDetails>(step.details);
  edit.traceback = outcome.traceback;
  edit.value = outcome.value;
  edit.hints = outcome.hints;
  edit.variables = outcome.variables;
  edit.untracked = outcome.untracked;
  edit.hosts = outcome.hosts;
  edit.needs = outcome.needs;
}

/// What the code set without changing it. A later revert must not take that away.
PropertySet reassignedIn(const Patch& patch, const PropertySet& assigned) {
  const PropertySet edited = assigned.empty() ? PropertySet() : settingsEditedBy(patch);
  PropertySet unchanged;
  for (const auto& [key, name] : assigned)
    if (patch.before().has(key) && patch.after().has(key) && edited.count({key, name}) == 0 &&
        roleOf(patch.after().proxy(key).kind(), name) != PropertyRole::Camera)
      unchanged.emplace(key, name);
  return unchanged;
}

/// With what the code set through a function, such as Show, ColorBy or ApplyPreset.
PropertySet chosenByCode(const Outcome& outcome) {
  PropertySet chosen = outcome.assignments;
  for (const auto& [key, name] : outcome.reassignments)
    if (contains(" Visibility ColorArrayName shape range ", " " + name + " "))
      chosen.emplace(key, name);
  return chosen;
}

/// A reader that fails raises nothing, and its view goes on showing the file that it read before.
std::string readerFailureIn(const Patch& patch, const Messages& messages) {
  const auto error = findIf(messages, [](const Message& message) { return message.level == "error"; });
  for (const ProxyKey key : patch.proxies()) {
    const FileStamps& files = patch.after().proxy(key).files;
    if (files.empty() || patch.after().proxy(key).kind() != ProxyKind::Source)
      continue;
    for (const auto& [path, stamp] : files)
      if (!stamp && patch.before().proxy(key).files.count(path) == 0)
        return labelOf(patch.after(), key) + " could not read " + path + ", which is missing";
    if (error != messages.end())
      return labelOf(patch.after(), key) + " could not read its file: " + firstLine(error->text);
  }
  return "";
}

/// The texts come from the outcome, since the step's have had the token blanked out.
void fillResult(StepResult& result, const Step& step, const Outcome& outcome, const Changes& changes) {
  result.ok = outcome.error.empty();
  result.error = outcome.error;
  result.step = step.id;
  result.effects = step.effects;
  result.effects.messages = outcome.messages;
  result.effects.changes = abridged(changes);
  result.otherChanges.emplace();
  for (const Change& change : abridged(changes)) {
    const bool followsFromOpening = change.key == keys::kAnimation && !outcome.opened.empty();
    if (!change.isAssigned && change.kind != ChangeKind::Active && !followsFromOpening)
      result.otherChanges->push_back(change.text);
  }
  result.hints = outcome.hints;
  if (!step.edit().isRolledBack)
    result.opened = outcome.opened;
  result.status = step.status;
  result.out = outcome.out;
  result.err = outcome.err;
  result.traceback = outcome.traceback;
  result.value = outcome.value;
  result.outsideEffects = outsideEffectsOf(step);
  result.hasSnapshot = step.before != Hash::None;
  result.isRolledBack = step.edit().isRolledBack;
  if (step.edit().trial)
    result.isKept = false;
}

} // namespace

ScenePtr StepRunner::emptyScene(Step& step) {
  Scene target = *withoutSources(*firstScene_);
  target.setStored(keys::kPalette, snapshotter_.capture()->stored(keys::kPalette)); // That is the analyst's taste.
  const Restoration restoration = snapshotter_.restore(std::make_shared<const Scene>(std::move(target)), {true});
  if (!restoration.isDone)
    throw std::runtime_error("the scene could not be emptied: " + explainRefusal(restoration));
  ScenePtr start = snapshotter_.capture();
  std::get<EditDetails>(step.details).taskStart = patchAsPython({Scene(), *start});
  return start;
}

Outcome StepRunner::runCode(Step& step, const CodeRun& run, FileVersions& files) {
  Outcome outcome;
  activity_.beginInterruptible(run.timeoutSeconds);
  const ScopeExit done([&] { activity_.endInterruptible(outcome.interrupted); });
  try {
    Script script{run.code, step.id, run.arguments, &files, findings_.isOn()};
    script.mayBeTakenBack = run.trial || run.onError == OnError::Rollback;
    script.judgesFigures = findings_.isOn();
    script.startsTask = run.startsTask;
    script.isRecipe = run.isRecipe;
    script.knownResults = [&] { return run.startsTask ? ListedResults() : results_.listOfTask(); };
    script.untrackedGrew = [&](const Strings& untracked) {
      std::get<EditDetails>(step.details).untracked = untracked;
      notices_.tryStoring([&] { timeline_.storeProgress(step); });
    };
    outcome = python_.execute(script);
    if (run.check && outcome.error.empty() && !outcome.interrupted)
      run.check(outcome);
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  if (const std::optional<Decision> decision = activity_.decision(); decision && !decision->isApproved) {
    outcome.interrupted = true;
    step.status = StepStatus::Cancelled;
    outcome.error = "Cancelled: " + decision->refusal();
  } else if (outcome.interrupted) {
    const bool hasTimedOut = activity_.stop() == Activity::Stop::TimedOut;
    step.status = hasTimedOut ? StepStatus::Timeout : StepStatus::Cancelled;
    outcome.error = hasTimedOut ? "TimeoutError: the step timed out after " + formatDuration(run.timeoutSeconds * 1000)
                                : "Cancelled: the step was stopped by " + activity_.stoppedBy();
  }
  return {outcome}; // A copy, since `done` still reads it.
}

Findings diagnose(CodeRunner& python, const Changes& changes, const Outcome& outcome) {
  try {
    return python.diagnose(changes, outcome);
  } catch (const std::exception& error) {
    return {{"unknown", "the step", fmt::format("The step's changes could not be checked: {}", error.what())}};
  }
}

Findings judgeStep(FindingReporter& findings, Step& step, const Changes& changes, const Caller& caller,
                   const Strings& picturedViews) {
  findings.observe(step, changes);
  if (const std::optional<Findings> holding = findings.holdingIfChanged(!picturedViews.empty())) {
    auto& details = std::get<EditDetails>(step.details);
    details.findings = hintsFor(details.findingDetails = *holding);
  }
  return findings.takeUnreported(caller, picturedViews);
}

void StepRunner::takePictures(const Step& step, const CodeRun& run, Outcome& outcome, StepResult& result) {
  try {
    // A figure that was saved again with the same content is not among the changed files.
    std::set<std::string> paths;
    for (const WrittenFile& file : step.effects.files)
      paths.insert(file.path);
    for (const FoundResult& found : outcome.results)
      if (found.result.isFigure() && step.command != kRunCases)
        paths.insert(fs::weakly_canonical(found.result.path).string());
    result.images = imagesOf(paths, outcome.figures, renderer_);
    if (run.wantsScreenshot && !(run.trial && outcome.mustRollBack)) {
      ScreenshotRequest small;
      small.width = 640;
      small.height = 400;
      small.maxBytes = run.trial && run.trial->group ? limits::kPayloadBytes : 200'000; // A variant's goes on a sheet.
      small.isPadded = !run.trial || !run.trial->group;
      const Picture picture = renderer_.screenshot(small);
      result.screenshot = encoded(picture);
      append(outcome.picturedViews, picture.views);
    }
  } catch (const std::exception& error) {
    notices_.add(fmt::format("No screenshot: {}", error.what()));
  }
}

void StepRunner::noteFigures(Step& step, const Snapshot& after, const Outcome& outcome, FileVersions& files) {
  for (auto [figure, scene] : outcome.savedFigures) {
    // A script is verified against this picture, even if the file is gone by then.
    if (figure.contents.size() == 1 && !step.edit().trial && !step.edit().isRolledBack)
      notices_.tryStoring([&, &only = *figure.contents.begin()] { files.keepWritten(only.first, only.second); });
    const Changes later = after.scene() ? timeline_.describe({*scene, *after.scene()}) : Changes();
    figure.isOfFinalScene = after.scene() && !anyOf(later, &Change::outdatesFigures);
    std::get<EditDetails>(step.details).figures.push_back(std::move(figure));
  }
}

bool StepRunner::takeBack(Step& step, const CodeRun& run, const Snapshot& before, FileVersions& files,
                          Outcome& outcome) {
  StepEffects& effects = step.effects;
  try {
    if (!before)
      throw std::runtime_error("there is no snapshot to go back to");
    effects.filesSkipped = files.revert(); // First, since readers may need them.
    const auto isPutBack = [&](const WrittenFile& file) {
      return !anyOf(effects.filesSkipped, [&](const SkippedFile& left) { return left.path == file.path; });
    };
    for (const WrittenFile& file : effects.files)
      if (isPutBack(file))
        effects.filesTakenBack.push_back((file.action == "created" ? "removed " : "put back ") + file.path);
    effects.filesTakenBack = foldedAlike(effects.filesTakenBack);
    eraseIf(effects.files, isPutBack);

    const Restoration restoration = snapshotter_.restore(before, {true, false, !run.isFollowedByATrial});
    if (!restoration.isDone)
      throw std::runtime_error(explainRefusal(restoration));
    Strings& lost = effects.notRestored = restoration.lost;
    append(lost, restoration.mismatches);
    if (!outcome.untracked.empty())
      lost.push_back(untrackedLoss(step.id, outcome.untracked));
    append(lost, python_.takeBackCode(step.id, outcome.variables));
    effects.isExact = lost.empty() && effects.filesSkipped.empty();
    return true;
  } catch (const std::exception& error) {
    outcome.hints.push_back(fmt::format("The step could not be rolled back: {}", error.what()));
    effects.isExact = false;
    return false;
  }
}

StepResult StepRunner::execute(const Request& request, const CodeRun& run) {
  if (run.code.size() > limits::kCodeBytes)
    throw std::invalid_argument(fmt::format("the code takes {} bytes; the limit is 4 MiB", run.code.size()));
  const auto [before, whyNoSnapshot] = timeline_.recordManualEdits();
  if (!whyNoSnapshot.empty())
    notices_.add(whyNoSnapshot);
  if (run.trial && !before.scene())
    throw std::invalid_argument("a trial needs native snapshots, to be taken back");
  if (run.startsTask && !before)
    throw std::invalid_argument("a new task needs snapshots, so that the scene which it replaces is not lost");
  const std::shared_ptr<void> offScreen = run.trial ? renderer_.holdScreen() : nullptr;
  // A trial is told only of the findings that it adds. Each variant gets all, since they are compared with each other.
  const Findings known = run.trial && !run.trial->group ? findings_.holding() : Findings();

  timeline_.noteRequest(request.caller, run.request);
  Step planned;
  planned.code = run.code;
  auto& details = planned.details.emplace<EditDetails>(EditDetails{run.arguments, whyNoSnapshot});
  details.trial = run.trial;
  std::error_code gone;
  details.folder = fs::current_path(gone).string();
  StepTransaction transaction(timeline_, request, shortened(firstLine(run.title), 200), before, std::move(planned));
  Step& step = transaction.step();

  FileVersions files = timeline_.fileVersionsFor(step.id);
  const ScenePtr start = run.startsTask ? emptyScene(step) : before.scene();
  Outcome outcome = runCode(step, run, files);
  for (const std::string& notice : outcome.notices)
    notices_.add(notice);
  notices_.tryStoring([&] { step.effects.files = files.finish(); });
  for (const SkippedFile& fault : files.faults())
    notices_.add(fault.path + ": " + fault.reason);

  auto [after, changes] = transaction.outcome(chosenByCode(outcome));
  if (run.startsTask && after.scene()) { // Report that the scene was emptied, and not each source that went.
    changes = timeline_.describe({*start, *after.scene()}, chosenByCode(outcome));
    if (withoutSources(*before.scene())->id() != before.id())
      changes.insert(changes.begin(), {ChangeKind::Emptied, "the scene", "emptied the scene first, for a new task"});
  }
  StepResult result;
  if (!outcome.interrupted && !outcome.mustRollBack)
    result.findings = diagnose(python_, changes, outcome);
  append(result.findings, without(outcome.findings, result.findings));
  if (before.scene() && after.scene()) {
    const Patch patch(*before.scene(), *after.scene());
    std::get<EditDetails>(step.details).reassigned = reassignedIn(patch, outcome.reassignments);
    if (run.trial && outcome.error.empty())
      outcome.error = readerFailureIn(patch, outcome.messages);
  }
  const bool hasChanged = !after || after.id() != before.id();
  if (!run.trial && (run.onError == OnError::Rollback || outcome.mustRollBack) && !outcome.error.empty()) {
    if ((std::get<EditDetails>(step.details).isRolledBack = takeBack(step, run, before, files, outcome)))
      outcome.variables.clear();
    std::get<EditDetails>(step.details).reassigned.clear();
    if (step.edit().isRolledBack)
      std::get<EditDetails>(step.details).taskStart.reset();
    std::tie(after, changes) = transaction.outcome();
  }
  noteFigures(step, after, outcome, files);
  takePictures(step, run, outcome, result);
  if (!step.edit().isRolledBack)
    notices_.tryStoring([&] { results_.keep(step, outcome); });
  // A step that failed has left its scene half built, which is no news.
  if (run.trial && outcome.error.empty())
    append(result.findings, without(without(findings_.holding(), known), result.findings));
  else if (!run.trial && ((hasChanged && outcome.error.empty()) || !outcome.picturedViews.empty()))
    append(result.findings,
           without(judgeStep(findings_, step, changes, request.caller, outcome.picturedViews), result.findings));
  outcome.hints = foldedAlike(outcome.hints);
  append(outcome.hints, hintsFor(result.findings));
  if (hasChanged || run.wantsScreenshot)
    notices_.tryStoring(
        [&, scene = after.id()] { step.picture = timeline_.keepThumbnail(renderer_.thumbnail(), scene); });
  if (run.trial)
    takeBack(step, run, before, files, outcome);
  else if (hasChanged || run.wantsScreenshot)
    snapshotter_.publishChanges();

  takeOutcome(step, outcome);
  notices_.reportUnsaved(transaction.commit(after, changes));
  fillResult(result, step, outcome, changes);
  if (!step.results.named.empty())
    notices_.tryStoring([&] { result.results = results_.listOf(step.id); });
  if (!step.results.answer.empty() && !run.trial)
    notices_.tryStoring([&] { result.answer = answerInWords(results_.byRequest()[step.effects.requestKey], true); });
  return result;
}

} // namespace pvmcp
