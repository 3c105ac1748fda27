#include "history/OutsideEffects.h"

#include <filesystem>

namespace pvmcp {

Strings summariseWrittenFiles(const WrittenFiles& files) {
  Strings lines;
  for (const WrittenFile& file : files)
    lines.push_back(file.action + " " + file.path);
  std::sort(lines.begin(), lines.end(),
            [](const std::string& a, const std::string& b) { return std::pair(a.size(), a) < std::pair(b.size(), b); });
  Strings summed;
  for (const std::vector<std::size_t>& series : groupsAlike(lines)) {
    if (series.size() > 2)
      summed.push_back(fmt::format("{} … {} ({} files)", lines[series.front()],
                                   std::filesystem::path(lines[series.back()]).filename().string(), series.size()));
    else
      for (const std::size_t i : series)
        summed.push_back(lines[i]);
  }
  return summed;
}

OutsideEffects outsideEffectsOf(const Step& step, std::size_t most) {
  OutsideEffects effects;
  for (const std::string& text : step.edit().untracked) {
    const bool isProgram = startsWith(text, "ran ") || startsWith(text, "forked ");
    effects.push_back({isProgram ? EffectKind::Process : EffectKind::File,
                       startsWith(text, "used ") ? text + ", which may write files unseen" : text});
  }
  for (const std::string& host : step.edit().hosts)
    effects.push_back({EffectKind::Network, "contacted " + host});
  for (const std::string& text : summariseWrittenFiles(step.effects.files))
    effects.push_back({EffectKind::File,
                       startsWith(text, "overwritten ") ? "overwrote" + text.substr(text.find(' ')) : text,
                       startsWith(text, "created ")});
  std::stable_partition(effects.begin(), effects.end(), [](const OutsideEffect& effect) { return !effect.isHarmless; });
  effects.resize(std::min(effects.size(), most));
  return effects;
}

unsigned marksOf(const Step& step) {
  const StepResults& results = step.results;
  unsigned bits = (results.named.empty() && results.answer.empty() ? 0 : marks::kHasResults) |
                  (step.edit().taskStart ? marks::kStartsTask : 0) |
                  (results.readByPython.empty() && results.unseenInput.empty() ? 0 : marks::kFeedsResults) |
                  (step.edit().reverted.empty() ? 0 : marks::kReverts) |
                  (step.command == kMeasure ? marks::kMeasures : 0);
  for (const OutsideEffect& effect : outsideEffectsOf(step))
    bits |= bitOf(effect.kind) | (effect.isHarmless ? 0 : marks::harmful(effect.kind));
  return bits;
}

} // namespace pvmcp
