#include "ui/history/StepHeader.h"

#include "history/OutsideEffects.h"
#include "ui/widgets/Widgets.h"

namespace pvmcp {
namespace {

constexpr double kNotableMs = 1000;

std::pair<std::string, StepHeader::Gist> gistOf(const Step& step, const OutsideEffects& effects) {
  using Gist = StepHeader::Gist;
  if (!step.error.empty())
    return {step.error, Gist::Error};
  const bool isHarmful = !effects.empty() && !effects.front().isHarmless;
  Strings values;
  for (const NamedResult& result : step.results.named)
    if (!result.isFile())
      values.push_back(inWords(result));
  if (!isHarmful && !values.empty())
    return {listed(values, 3), Gist::Output};
  if (!isHarmful && !firstLine(step.out).empty())
    return {step.out, step.command == kNote || step.command == kRunCases ? Gist::Plain : Gist::Output};
  Strings done = mapped(effects, &OutsideEffect::text);
  for (const std::string& change : textsOf(step.effects.changes))
    if (!startsWith(lowerCase(step.title), lowerCase(change)))
      done.push_back(change);
  if (done.empty())
    return {step.edit().value, Gist::Output};
  return {listed(done, 3), isHarmful ? Gist::OutsideEffect : Gist::Plain};
}

std::string factsOf(const Step& step, StepId revertedBy) {
  const bool isOfToday = localTime(step.startedMs, "%F") == localTime(nowMs(), "%F");
  Strings facts{localTime(step.startedMs, isOfToday ? "%H:%M:%S" : "%F %H:%M"), step.author};
  if (step.status == StepStatus::Running)
    facts.push_back(wordFor(step.status));
  else if (step.durationMs >= kNotableMs)
    facts.push_back(formatDuration(step.durationMs));
  if (step.edit().trial)
    facts.emplace_back("trial");
  if (const Changes& changes = step.effects.changes; !changes.empty() && changes[0].kind == ChangeKind::Emptied)
    facts.insert(facts.begin(), "emptied the scene");
  if (step.command == kNote)
    facts.back() = deliveryOf(step);
  if (revertedBy != StepId::None)
    facts.insert(facts.begin(), fmt::format("reverted by #{}", revertedBy));
  return join(facts, " · ");
}

} // namespace

StepHeader headerOf(const Step& step, StepId revertedBy) {
  const OutsideEffects effects = outsideEffectsOf(step);
  const auto [gist, gistKind] = gistOf(step, effects);
  const std::string gistLine = shortened(firstLine(gist), 300);
  StepHeader header{step.id,
                    step.recording,
                    step.kind(),
                    step.status,
                    toQt(step.heading()),
                    toQt(gistLine),
                    gistKind,
                    toQt(factsOf(step, revertedBy))};
  Strings lines{fmt::format("Step {}: {}", step.id, step.heading()),
                gistLine,
                step.note,
                step.edit().taskStart ? "It began a new task, with an empty scene" : "",
                step.command == kNote ? "A note to the agent, " + deliveryOf(step) : "",
                revertedBy != StepId::None ? fmt::format("Reverted by step {}", revertedBy)
                : step.warned              ? "It has warnings"
                                           : "",
                fmt::format("By {}, {}, {}", step.author, wordFor(step.status), localTime(step.startedMs, "%F %T"))};
  lines.erase(std::remove(lines.begin(), lines.end(), ""), lines.end());
  header.description = toQt(join(lines, "\n"));
  header.request = toQt(step.effects.request).simplified();
  header.picture = step.picture;
  header.marks = marksOf(step);
  header.isByHand = step.command == kManualEdit || step.command == kNote;
  header.isReverted = revertedBy != StepId::None;
  header.isBookmarked = step.bookmarked;
  header.hasWarned = step.warned && !header.isReverted;
  header.isRestorable = step.before != Hash::None && step.status != StepStatus::Running && step.command != kNote;
  return header;
}

} // namespace pvmcp
