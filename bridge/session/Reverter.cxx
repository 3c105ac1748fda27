#include "bridge/session/Reverter.h"

#include "bridge/session/Losses.h"
#include "bridge/session/StepTransaction.h"
#include "history/Blame.h"
#include "scene/Merge.h"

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

JsonValue refusalForClashes(History& history, const std::vector<StepId>& later, const Step& step,
                            const std::vector<Clash>& clashes) {
  JsonValue conflicts;
  Strings texts;
  for (const auto& [subject, property, text] : clashes) {
    const StepId culprit = lastToSet(history, later, subject, property);
    texts.push_back(culprit == StepId::None
                        ? text
                        : fmt::format("{} (step {}, by {})", text, culprit, history.step(culprit).author));
    conflicts.push_back({{"subject", subject},
                         {"property", property},
                         {"entry_id", culprit == StepId::None ? JsonValue() : JsonValue(culprit)},
                         {"text", texts.back()}});
  }
  return {{"ok", false},
          {"error", fmt::format("step {} conflicts with the scene: {}", step.id, listed(texts, 8))},
          {"conflicts", conflicts}};
}

} // namespace

std::vector<Step> Reverter::stepsOfRequest(const Step& member) {
  if (member.effects.requestKey == RequestKey::None)
    throw std::invalid_argument(fmt::format("step {} belongs to no request", member.id));
  std::vector<Step> steps; // Newest first.
  for (const StepOutline& other : history_.outline(member.recording))
    if (other.request == member.effects.requestKey && timeline_.isOnLine(other.id))
      if (Step step = history_.step(other.id); step.hasChangedScene())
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
    if (Step step = history_.step(*id);
        step.kind() == StepKind::Edit && step.author != Caller::analyst().name && step.before != step.after)
      steps.push_back(std::move(step));
  return steps;
}

JsonValue Reverter::merge(const Request& request, const MergeRequest& wanted) {
  const ScenePtr now = timeline_.catchUp().snapshot.scene();
  const std::vector<Step> steps = stepsFor(wanted);
  ScenePtr target = now;
  for (const Step& step : steps) {
    const ScenePtr before = history_.snapshots().load(step.before).scene();
    const ScenePtr after = history_.snapshots().load(step.after).scene();
    if (!now || !before || !after)
      return {
          {"ok", false},
          {"error", fmt::format("step {} has no native snapshots before and after it, or they are off now", step.id)},
          {"conflicts", JsonValue::array()}};
    const bool isBackward = wanted.direction == Direction::Backward;
    auto merged = mergeInto(*target, isBackward ? Patch(*after, *before) : Patch(*before, *after));
    if (const auto* clashes = std::get_if<std::vector<Clash>>(&merged)) {
      const std::vector<StepId>& line = timeline_.line();
      return refusalForClashes(
          history_, {isBackward ? std::upper_bound(line.begin(), line.end(), step.id) : line.begin(), line.end()}, step,
          *clashes);
    }
    target = std::make_shared<Scene>(std::get<Scene>(std::move(merged)));
    if (JsonValue refused = refusalOfImportedCode(step, target, now, wanted.runsImportedCode); !refused.is_null())
      return refused;
  }
  const Changes changes = now ? timeline_.describe({*now, *target}) : Changes();
  if (changes.empty())
    return {{"ok", false}, {"error", "that would change nothing in the scene"}, {"conflicts", JsonValue::array()}};
  JsonValue result = wanted.isDryRun ? JsonValue{{"ok", true},
                                                 {"dry_run", true},
                                                 {"title", titleOfMerge(wanted, steps)},
                                                 {"changes", abridged(changes)}}
                                     : carryOut(request, wanted, steps, now, target);
  result["conflicts"] = JsonValue::array();
  return result;
}

JsonValue Reverter::carryOut(const Request& request, const MergeRequest& wanted, const std::vector<Step>& steps,
                             const ScenePtr& now, const ScenePtr& target) {
  Step planned;
  planned.command = request.type;
  planned.title = titleOfMerge(wanted, steps);
  StepTransaction transaction(timeline_, std::move(planned), request.caller, now);
  Step& step = transaction.step();
  const Restoration restoration = snapshotter_.restore(target, wanted.restore);
  StepEffects& effects = step.effects;
  effects.messages = restoration.messages;
  LineChange change;
  if (restoration.isDone) {
    Strings& lost = effects.notRestored = restoration.lost;
    lost.insert(lost.end(), restoration.mismatches.begin(), restoration.mismatches.end());
    for (const Step& merged : steps)
      if (!merged.effects.files.empty() || !merged.edit().untracked.empty() ||
          (merged.edit().trial && !merged.edit().figures.empty()))
        notices_.add(fmt::format("Step {} also wrote files or ran programs. Only its edits to the scene are {}.",
                                 merged.id, wanted.direction == Direction::Backward ? "reverted" : "applied"));
    effects.isExact = lost.empty();
    step.warned = !lost.empty() || !effects.messages.empty();
    if (wanted.direction == Direction::Forward)
      change = {{}, {wanted.step}, step.id};
  } else {
    step.error = explainRefusal(restoration);
  }
  const VariableChanges variables = python_.moveVariables(change);
  std::get<EditDetails>(step.details).variables = variables.rebound;

  const auto [after, changes] = transaction.outcome();
  snapshotter_.publishChanges();
  notices_.reportUnsaved(transaction.commit(after, changes));
  JsonValue result = effects;
  result.update({{"ok", !step.failed()},
                 {"error", step.failed() ? JsonValue(step.error) : JsonValue()},
                 {"entry_id", step.id},
                 {"title", step.title},
                 {"step", wanted.step},
                 {"head", timeline_.head()},
                 {"changes", abridged(changes)},
                 {"rebound_variables", variables.rebound},
                 {"notices", JsonValue::array()}});
  return result;
}

} // namespace pvmcp
