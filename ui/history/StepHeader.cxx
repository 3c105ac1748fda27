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
  Strings done;
  for (const OutsideEffect& effect : effects)
    done.push_back(effect.text);
  for (const std::string& change : textsOf(step.effects.changes))
    if (!startsWith(lowerCase(step.title), lowerCase(change)))
      done.push_back(change);
  if (done.empty())
    return {step.out.empty() ? step.edit().value : step.out, Gist::Output};
  return {listed(done, 3), !effects.empty() && !effects.front().isHarmless ? Gist::OutsideEffect : Gist::Plain};
}

std::string factsOf(const Step& step) {
  const bool isOfToday = localTime(step.startedMs, "%F") == localTime(nowMs(), "%F");
  Strings facts{localTime(step.startedMs, isOfToday ? "%H:%M:%S" : "%F %H:%M"), step.author};
  if (step.status == StepStatus::Running)
    facts.push_back(wordFor(step.status));
  else if (step.durationMs >= kNotableMs)
    facts.push_back(formatDuration(step.durationMs));
  if (step.edit().trial)
    facts.emplace_back("trial");
  return join(facts, " · ");
}

} // namespace

StepHeader headerOf(const Step& step) {
  const OutsideEffects effects = outsideEffectsOf(step);
  const auto [gist, gistKind] = gistOf(step, effects);
  const std::string gistLine = shortened(firstLine(gist), 300);
  StepHeader header{step.id,        step.recording, step.kind(),        step.status, toQt(step.heading()),
                    toQt(gistLine), gistKind,       toQt(factsOf(step))};
  Strings lines{fmt::format("Step {}: {}", step.id, step.heading()), gistLine, step.note,
                fmt::format("By {}, {}, {}", step.author, wordFor(step.status), localTime(step.startedMs, "%F %T"))};
  lines.erase(std::remove(lines.begin(), lines.end(), ""), lines.end());
  header.description = toQt(join(lines, "\n"));
  header.request = toQt(step.effects.request).simplified();
  header.picture = step.picture;
  header.effects = effectBitsOf(effects);
  for (const OutsideEffect& effect : effects)
    header.harmfulEffects |= effect.isHarmless ? 0 : bitOf(effect.kind);
  header.isByHand = step.command == kManualEdit;
  header.isBookmarked = step.bookmarked;
  header.hasWarned = step.warned;
  header.isRestorable = step.before != Hash::None && step.status != StepStatus::Running;
  return header;
}

} // namespace pvmcp
