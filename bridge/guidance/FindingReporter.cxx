#include "bridge/guidance/FindingReporter.h"

#include "bridge/session/Settings.h"
#include "bridge/session/Timeline.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostFindings = 8;

bool isAmongHints(const Finding& finding, const Strings& hints) {
  return std::any_of(hints.begin(), hints.end(),
                     [&](const std::string& hint) { return startsWith(hint, finding.text); });
}

Strings abridgedFindings(const Strings& texts) {
  Strings folded = foldedAlike(texts);
  if (const std::size_t count = folded.size(); count > kMostFindings) {
    folded.resize(kMostFindings);
    folded.push_back(fmt::format("And {}; the inspection lists them as these are mended.",
                                 counted(count - kMostFindings, "more finding")));
  }
  return folded;
}

} // namespace

bool FindingReporter::isOn() const {
  return settings_.judgesPictures;
}

Findings FindingReporter::judge() {
  try {
    return isOn() ? judge_.judgePictures() : Findings();
  } catch (const std::exception& error) {
    return {{error.what(), fmt::format("The picture could not be judged: {}", error.what())}};
  }
}

std::optional<Strings> FindingReporter::addNews(Strings& hints, const Caller& caller, const Strings& picturedViews) {
  Strings news;
  Strings all;
  decltype(told_) stillTold;
  for (const Finding& finding : judge()) {
    if (!finding.needsAnOnlooker)
      all.push_back(finding.text);
    auto& callers = stillTold.try_emplace(finding.key, told_[finding.key]).first->second;
    // What was told in a step that has been undone arises anew.
    const StepId* told = findIn(callers, caller.id);
    const bool isKnown = told && (*told == StepId::None || timeline_.isOnLine(*told));
    const bool isPictured = std::count(picturedViews.begin(), picturedViews.end(), finding.view) != 0;
    if (!(isPictured && finding.explainsBlankFrame) && (isKnown || finding.needsAnOnlooker))
      continue;
    if (!isKnown)
      callers[caller.id] = timeline_.head();
    if (!isAmongHints(finding, hints))
      news.push_back(finding.text);
  }
  told_ = std::move(stillTold);
  for (std::string& text : abridgedFindings(news))
    hints.push_back(std::move(text));
  return isOn() ? std::optional(abridgedFindings(all)) : std::nullopt;
}

Strings FindingReporter::holding() {
  Strings texts;
  addAllBut(texts, {});
  return texts;
}

Strings FindingReporter::holdingKeys() {
  Strings keys;
  for (const Finding& finding : judge())
    keys.push_back(finding.key);
  return keys;
}

void FindingReporter::addAllBut(Strings& hints, const Strings& keys) {
  Strings texts;
  for (const Finding& finding : judge())
    if (!finding.needsAnOnlooker && std::count(keys.begin(), keys.end(), finding.key) == 0 &&
        !isAmongHints(finding, hints))
      texts.push_back(finding.text);
  for (std::string& text : abridgedFindings(texts))
    hints.push_back(std::move(text));
}

} // namespace pvmcp
