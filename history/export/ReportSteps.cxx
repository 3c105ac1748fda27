// The report's appendix: every step, also those that were taken back.

#include "history/OutsideEffects.h"
#include "history/export/Formats.h"
#include "history/export/Markup.h"

namespace pvmcp {
namespace {

using html::tag;

std::string bullets(const Strings& items) {
  std::string markup;
  for (const std::string& item : items)
    markup += html::text("li", "", item);
  return markup.empty() ? "" : tag("ul", "", markup);
}

std::string section(const std::string& heading, const std::string& markup) {
  return markup.empty() ? "" : tag("h5", "", heading) + markup;
}

std::string textOf(const Step& step, const std::string& fate) {
  const std::string facts = step.author + " · " + localTime(step.startedMs, "%H:%M:%S") + " · " +
                            formatDuration(step.durationMs) + (step.failed() ? " · " + wordFor(step.status) : "") +
                            (step.bookmarked ? " · ★ " + step.note : "") + (fate.empty() ? "" : " · " + fate);
  Strings results;
  for (const NamedResult& result : step.results.named)
    results.push_back(inWords(result));
  const Strings effects = mapped(outsideEffectsOf(step), &OutsideEffect::text);
  const std::string& traceback = step.edit().traceback;
  return html::text("h4", "", fmt::format("#{} {}", step.id, step.heading())) + html::text("p", "faint", facts) +
         section("Results", bullets(results)) + section("Beyond the scene", bullets(effects)) +
         section("Changes", bullets(textsOf(step.effects.changes))) + section("Code", html::python(step.code)) +
         section("Output", html::text("pre", "", headAndTail(step.out + step.err + step.edit().value, 20'000))) +
         section("Error", html::text("pre", "error", traceback.empty() ? step.error : traceback)) +
         section("Messages", bullets(remarksOf(step)));
}

} // namespace

std::string stepsOfReport(History& history, const Selection& selection, const std::vector<Step>& steps) {
  const std::map<StepId, StepId> reverted = revertedSteps(history, selection.line);
  std::map<StepId, std::string> parts;
  RequestKey request = RequestKey::None;
  Hash picture = Hash::None;
  for (const Step& step : steps) {
    const bool isOnLine = std::binary_search(selection.line.begin(), selection.line.end(), step.id);
    const std::string fate = reverted.count(step.id) != 0 ? fmt::format("reverted by step {}", reverted.at(step.id))
                             : step.command == kNote      ? deliveryOf(step)
                             : isOnLine || step.kind() != StepKind::Edit ? ""
                                                                         : "taken back";
    const RequestKey own = step.effects.requestKey;
    if (own != RequestKey::None && std::exchange(request, own) != own)
      parts[step.id] = html::text("h3", "", step.effects.request);
    const bool isNewPicture = step.picture != Hash::None && std::exchange(picture, step.picture) != step.picture;
    parts[step.id] +=
        fmt::format("<article id=\"step{}\" class=\"{}\">{}{}</article>\n", step.id,
                    step.failed() ? "failed"
                    : isOnLine    ? ""
                                  : "faint",
                    tag("div", "", textOf(step, fate)),
                    isNewPicture ? html::image(history.picture(step.picture), "The view after this step") : "");
  }
  for (const RecordingId recording : recordingsOf(history, selection))
    for (const Deletion& deletion : history.deletions(recording))
      parts[deletion.first] += html::text("p", "doubt", counted(deletion.count, "step") + " deleted here.");
  std::string markup;
  for (const auto& [id, part] : parts)
    markup += part;
  return markup;
}

} // namespace pvmcp
