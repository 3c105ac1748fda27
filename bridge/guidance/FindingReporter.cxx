#include "bridge/guidance/FindingReporter.h"

#include "bridge/session/Settings.h"
#include "bridge/session/Timeline.h"

namespace pvmcp {

bool FindingReporter::isOn() const {
  return settings_.judgesPictures;
}

Findings FindingReporter::judge() {
  try {
    Findings findings = isOn() ? judge_.judgePictures() : Findings();
    for (Finding& finding : findings) {
      const Strings mended = finding.othersMended.empty() ? Strings{finding.subject} : finding.othersMended;
      if (anyOf(mended, [&](const auto& one) { return subjectsOfAnalyst_.count(one); })) {
        finding.text += " The analyst set that up, so leave it unless asked.";
        finding.mend.clear();
      }
    }
    return findings;
  } catch (const std::exception& error) {
    return {{"unknown", "the picture", fmt::format("The picture could not be judged: {}", error.what())}};
  }
}

Findings FindingReporter::holding() {
  return filtered(judge(), std::not_fn(&Finding::reportOnlyOnScreenshot));
}

std::optional<Findings> FindingReporter::holdingIfChanged(bool always) {
  const Findings findings = holding();
  const Strings ids = mapped(findings, &Finding::id);
  return isOn() && (std::exchange(lastHolding_, ids) != ids || always) ? std::optional(findings) : std::nullopt;
}

void FindingReporter::observe(const Step& step, const Changes& changes) {
  if (step.edit().taskStart || timeline_.recording() != std::exchange(recording_, timeline_.recording()))
    subjectsOfAnalyst_.clear();
  for (const Change& change : step.kind() == StepKind::Edit && !step.edit().trial ? changes : Changes()) {
    if (step.command == kManualEdit && !change.isIncidental())
      subjectsOfAnalyst_.insert(change.subject);
    else if (change.isAssigned || change.kind == ChangeKind::Added || change.kind == ChangeKind::Removed)
      subjectsOfAnalyst_.erase(change.subject);
  }
}

Findings FindingReporter::takeUnreported(const Caller& caller, const Strings& picturedViews) {
  Findings news;
  decltype(told_) stillTold;
  for (const Finding& finding : judge()) {
    const std::string key = join({finding.id(), finding.view, finding.cause}, "\n");
    auto& callers = stillTold.try_emplace(key, told_[key]).first->second;
    // A finding is reported again if the step in which it was reported has been undone.
    const StepId* told = findIn(told_[key], caller.id);
    const bool isKnown = told && (*told == StepId::None || timeline_.isOnLine(*told));
    const bool isPictured = holds(picturedViews, finding.view);
    if (!(isPictured && finding.explainsBlankFrame) && (isKnown || finding.reportOnlyOnScreenshot))
      continue;
    if (!isKnown)
      callers[caller.id] = timeline_.head();
    news.push_back(finding);
  }
  told_ = std::move(stillTold);
  return news;
}

Findings without(Findings findings, const Findings& known) {
  return filtered(std::move(findings), [&](const Finding& finding) {
    return !anyOf(known,
                  [&](const Finding& other) { return other.id() == finding.id() && other.cause == finding.cause; });
  });
}

} // namespace pvmcp
