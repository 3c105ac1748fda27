#include "bridge/session/Reverter.h"

#include "bridge/session/Losses.h"
#include "bridge/session/StepRunner.h"
#include "history/Blame.h"
#include "scene/Deviations.h"
#include "scene/SceneNames.h"
#include "scene/Verification.h"

namespace pvmcp {
namespace {

std::string titleOfMerge(const MergeRequest& wanted, const std::vector<Step>& steps) {
  if (wanted.takesWholeRequest)
    return fmt::format("Reverted {}: {}", counted(steps.size(), "step"),
                       shortened(firstLine(steps[0].effects.request), 120));
  if (wanted.takesLaterStepsOfAgents)
    return fmt::format("Reverted {} of agents from step {} on", counted(steps.size(), "step"), wanted.step);
  return fmt::format("{} step {}: {}", wanted.direction == Direction::Backward ? "Reverted" : "Applied", wanted.step,
                     steps[0].heading());
}

MoveResult mergeRefusal(std::string error, std::vector<MoveResult::Conflict> conflicts = {}) {
  MoveResult result = MoveResult::refusal(std::move(error));
  result.conflicts = std::move(conflicts);
  return result;
}

MoveResult refusalForConflicts(History& history, const std::vector<StepId>& later, const Step& step, const Scene& scene,
                               const std::vector<MergeConflict>& found) {
  std::vector<MoveResult::Conflict> conflicts;
  Strings texts;
  for (const auto& [proxy, property, subject, text] : found) {
    const StepId culprit = lastToSet(history, later, proxy, property);
    texts.push_back(culprit == StepId::None
                        ? text
                        : fmt::format("{} (step {}, by {})", text, culprit, history.step(culprit).author));
    conflicts.push_back({subject, pythonNameOf(scene.proxy(proxy), property), culprit, texts.back()});
  }
  return mergeRefusal(fmt::format("step {} conflicts with the scene: {}", step.id, listed(texts, 8)), conflicts);
}

} // namespace

std::vector<Step> Reverter::stepsOfRequest(const Step& member) {
  if (member.effects.requestKey == RequestKey::None)
    throw std::invalid_argument(fmt::format("step {} belongs to no request", member.id));
  std::vector<Step> steps; // Newest first.
  for (const StepOutline& other : history_.outline(member.recording))
    if (other.request == member.effects.requestKey && timeline_.isOnLine(other.id))
      if (Step step = history_.step(other.id); step.hasChangedScene() || !step.edit().reassigned.empty())
        steps.insert(steps.begin(), std::move(step));
  return steps;
}

std::vector<Step> Reverter::stepsFor(const MergeRequest& wanted) {
  const Step given = history_.step(wanted.step);
  if (wanted.takesWholeRequest)
    return stepsOfRequest(given);
  if (wanted.direction == Direction::Backward && !timeline_.isOnLine(given.id))
    throw std::invalid_argument(
        fmt::format("step {} is not on the current line, so the scene does not have its edits", given.id));
  if (!wanted.takesLaterStepsOfAgents)
    return {given};
  std::vector<Step> steps; // Newest first.
  for (auto id = timeline_.line().rbegin(); id != timeline_.line().rend() && *id >= given.id; ++id)
    if (Step step = history_.step(*id); step.kind() == StepKind::Edit && step.author != Caller::analyst().name &&
                                        (step.before != step.after || !step.edit().reassigned.empty()))
      steps.push_back(std::move(step));
  return steps;
}

PropertySet Reverter::propertiesSetAfter(const Step& step, const std::vector<Step>& alsoReverted) {
  std::set<StepId> ignored;
  for (const Step& other : alsoReverted)
    ignored.insert(other.id);
  PropertySet settings;
  for (auto id = timeline_.line().rbegin(); id != timeline_.line().rend() && *id > step.id; ++id) {
    const std::optional<Step> later = ignored.count(*id) == 0 ? history_.find(*id) : std::nullopt;
    if (!later)
      continue;
    if (const std::vector<StepId>& reverted = later->edit().reverted; !reverted.empty() && reverted.back() > step.id) {
      ignored.insert(reverted.begin(), reverted.end());
      continue;
    }
    settings.insert(later->edit().reassigned.begin(), later->edit().reassigned.end());
    const ScenePtr before = later->hasChangedScene() ? history_.snapshots().load(later->before).scene() : nullptr;
    const ScenePtr after = before ? history_.snapshots().load(later->after).scene() : nullptr;
    if (!after)
      continue;
    // The Properties panel rewrites some values without changing their meaning, which makes no described change.
    std::set<ProxyKey> edited;
    for (const Change& change : describeChanges({*before, *after}))
      if (!change.isIncidental())
        edited.insert(change.key);
    for (const auto& [key, name] : settingsEditedBy({*before, *after}))
      if (edited.count(key) != 0)
        settings.emplace(key, name);
  }
  return settings;
}

MoveResult Reverter::merge(const Request& request, const MergeRequest& wanted) {
  const ScenePtr now = timeline_.recordManualEdits().snapshot.scene();
  const std::vector<Step> steps = stepsFor(wanted);
  const bool isRevert = wanted.direction == Direction::Backward;
  MergedScene target{now ? *now : Scene()};
  for (const Step& step : steps) {
    const ScenePtr before = history_.snapshots().load(step.before).scene();
    const ScenePtr after = history_.snapshots().load(step.after).scene();
    if (!now || !before || !after)
      return mergeRefusal(
          fmt::format("step {} has no native snapshots before and after it, or they are off now", step.id));

    const Patch patch = isRevert ? Patch(*after, *before) : Patch(*before, *after);
    auto outcome = mergeInto(target.scene, patch, isRevert ? propertiesSetAfter(step, steps) : PropertySet());
    if (const auto* conflicts = std::get_if<std::vector<MergeConflict>>(&outcome)) {
      const std::vector<StepId>& line = timeline_.line();
      const auto firstLater = isRevert ? std::upper_bound(line.begin(), line.end(), step.id) : line.begin();
      return refusalForConflicts(history_, {firstLater, line.end()}, step, target.scene, *conflicts);
    }
    auto& merged = std::get<MergedScene>(outcome);
    const Patch since(patch.before(), target.scene);
    for (const Strings& texts : {merged.deviations, isRevert ? settingsFittedToOtherData(merged.scene, patch, since)
                                                             : settingsFittedToOtherData(merged.scene, since, patch)})
      for (const std::string& text : texts)
        addOnce(target.deviations, text);
    target.scene = std::move(merged.scene);
    if (const std::optional<MoveResult> refused =
            refusalOfImportedCode(step, std::make_shared<const Scene>(target.scene), now, wanted.runsImportedCode))
      return *refused;
  }

  if (!now || mismatches(target.scene, *now).empty())
    return mergeRefusal("that would change nothing in the scene" +
                        (target.deviations.empty() ? "" : ": " + listed(target.deviations, 5)));
  MoveResult result{{true}, titleOfMerge(wanted, steps)};
  if ((result.isDryRun = wanted.isDryRun)) {
    result.effects.changes = abridged(timeline_.describe({*now, target.scene}));
    result.effects.notRestored = target.deviations;
  } else {
    result = commitMerge(request, wanted, steps, now, target);
  }
  result.conflicts.emplace();
  return result;
}

MoveResult Reverter::commitMerge(const Request& request, const MergeRequest& wanted, const std::vector<Step>& steps,
                                 const ScenePtr& now, const MergedScene& target) {
  StepTransaction transaction(timeline_, request, titleOfMerge(wanted, steps), now);
  Step& step = transaction.step();
  StepEffects& effects = step.effects;
  auto& details = std::get<EditDetails>(step.details);
  const bool isRevert = wanted.direction == Direction::Backward;
  const Restoration restoration = snapshotter_.restore(std::make_shared<const Scene>(target.scene), wanted.restore);
  const VariableChanges variables =
      python_.moveVariables(restoration.isDone && !isRevert ? LineChange{{}, {wanted.step}, step.id} : LineChange());
  details.variables = variables.rebound;
  effects.messages = restoration.messages;
  const auto [after, changes] = transaction.outcome();

  Findings news;
  if (restoration.isDone) {
    Strings& lost = effects.notRestored;
    for (const Strings& texts : {target.deviations, restoration.lost, restoration.mismatches})
      append(lost, texts);
    if (!variables.changedInside.empty())
      lost.push_back(fmt::format("what step {} changed inside {}", wanted.step, listed(variables.changedInside, 8)));
    for (const Step& merged : steps) {
      if (!merged.effects.files.empty() || !merged.edit().untracked.empty() || !merged.effects.filesTakenBack.empty())
        notices_.add(fmt::format("Step {} also wrote files or ran programs. Only its edits to the scene are {}.",
                                 merged.id, isRevert ? "reverted" : "applied"));
      if (isRevert)
        details.reverted.push_back(merged.id);
    }
    Outcome judged;
    judged.messages = effects.messages;
    news = diagnose(python_, changes, judged);
    append(news, without(judgeStep(findings_, step, {}, request.caller), news));
    details.hints = hintsFor(news);
    effects.isExact = lost.empty();
    step.warned = !lost.empty() || !effects.messages.empty() || !details.hints.empty();
  } else {
    step.error = explainRefusal(restoration);
  }
  snapshotter_.publishChanges();
  notices_.reportUnsaved(transaction.commit(after, changes));
  MoveResult result{{!step.failed(), step.error, step.id, effects, step.edit().hints, news},
                    step.title,
                    MoveDetails{timeline_.head(), wanted.step, std::nullopt, variables.rebound}};
  result.effects.changes = abridged(changes);
  return result;
}

} // namespace pvmcp
