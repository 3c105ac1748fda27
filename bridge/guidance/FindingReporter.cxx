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
    return isOn() ? judge_.judgePictures() : Findings();
  } catch (const std::exception& error) {
    return {{Rule::Unknown, "the picture", fmt::format("The picture could not be judged: {}", error.what())}};
  }
}

Findings FindingReporter::holding() {
  return withoutThose(judge(), std::mem_fn(&Finding::reportOnlyOnScreenshot));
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
