#include "history/HistoryEntry.h"

namespace pvmcp {
namespace {

constexpr std::size_t kPreviewBytes = 160;
constexpr std::size_t kPreviewEffects = 5;

HistoryEntry withoutDetails(const Step& step, std::size_t mostEffects) {
  HistoryEntry entry{step, {step.out, step.err, step.error}, localTime(step.startedMs, "%H:%M:%S")};
  entry.step.title = step.heading();
  entry.hasSnapshot = step.before != Hash::None;
  entry.outsideEffects = outsideEffectsOf(step, mostEffects);
  for (const NamedResult& result : step.results.named)
    if (entry.results.size() < mostEffects)
      entry.results.push_back(shortened(inWords(result), 600));
  return entry;
}

} // namespace

HistoryEntry entryOf(const Step& step) {
  HistoryEntry entry = withoutDetails(step, kAllEffects);
  if (step.kind() == StepKind::Edit)
    entry.edit = step.edit();
  else if (step.kind() == StepKind::Move)
    entry.move = step.move();
  else
    entry.query = std::get<QueryDetails>(step.details);
  return entry;
}

HistoryEntry previewOf(const Step& step) {
  HistoryEntry entry = withoutDetails(step, kPreviewEffects);
  entry.step.effects = {};
  entry.step.effects.request = step.effects.request;
  entry.edit.emplace().trial = step.edit().trial;
  entry.summary = listed(textsOf(step.effects.changes), 3);
  for (std::string* text :
       {&entry.step.code, &entry.step.effects.request, &entry.output.out, &entry.output.err, &entry.output.error})
    *text = shortened(*text, kPreviewBytes);
  return entry;
}

} // namespace pvmcp
