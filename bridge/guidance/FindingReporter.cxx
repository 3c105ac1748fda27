#include "bridge/guidance/FindingReporter.h"

#include "bridge/session/Settings.h"
#include "bridge/session/Timeline.h"

namespace pvmcp {
namespace {

template <typename Predicate>
Findings withoutThose(Findings findings, Predicate isUnwanted) {
  findings.erase(std::remove_if(findings.begin(), findings.end(), isUnwanted), findings.end());
  return findings;
}

} // namespace

bool FindingReporter::isOn() const {
  return settings_.judgesPictures;
}

Findings FindingReporter::judge() {
  try {
    Findings findings = isOn() ? judge_.judgePictures() : Findings();
    for (Finding& finding : findings) {
      const Strings mended = finding.othersMended.empty() ? Strings{finding.subject} : finding.othersMended;
      if (std::any_of(mended.begin(), mended.end(), [&](const auto& one) { return subjectsOfAnalyst_.count(one); })) {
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
  return withoutThose(judge(), std::mem_fn(&Finding::reportOnlyOnScreenshot));
}

std::optional<Findings> FindingReporter::holdingIfChanged(bool always) {
  const Findings findings = holding();
  Strings ids;
  for (const Finding& finding : findings)
    ids.push_back(finding.id());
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
    const bool isPictured = std::count(picturedViews.begin(), picturedViews.end(), finding.view) != 0;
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
  return withoutThose(std::move(findings), [&](const Finding& finding) {
    return std::any_of(known.begin(), known.end(), [&](const Finding& other) {
      return other.id() == finding.id() && other.cause == finding.cause;
    });
  });
}

} // namespace pvmcp
