#include "ExportResources.h"
#include "history/OutsideEffects.h"
#include "history/export/Formats.h"
#include "history/export/Markup.h"
#include "scene/Change.h"
#include "scene/PythonText.h"

#include <array>
#include <set>

namespace pvmcp {
namespace {

using html::tag;

std::string highlighted(const std::string& code) {
  constexpr std::array<const char*, 6> styles{"", "", "keyword", "number", "string", "comment"};
  std::string markup;
  for (const PythonToken& token : tokenizePython(code))
    markup += *styles.at(token.kind) ? tag("span", styles.at(token.kind), escapeMarkup(token.text))
                                     : escapeMarkup(token.text);
  return markup;
}

std::string bullets(const Strings& items) {
  std::string markup;
  for (const std::string& item : items)
    markup += tag("li", "", escapeMarkup(item));
  return markup.empty() ? "" : tag("ul", "", markup);
}

std::string block(const std::string& style, const std::string& text) {
  return text.empty() ? "" : tag("pre", style, escapeMarkup(headAndTail(text, 20'000)));
}

std::string section(const std::string& heading, const std::string& markup) {
  return markup.empty() ? "" : tag("h3", "", heading) + markup;
}

class ReportWriter {
public:
  ReportWriter(History& history, const Selection& selection) : history_(history), selection_(selection) {}

  std::string write() {
    const Summary summary = summarise(history_, selection_);
    const std::string steps = allSteps({summary.edits.begin(), summary.edits.end()});
    return replaced(replaced(std::string(resources::exportFiles().at("export/report.html")), "<!--summary-->",
                             summaryMarkup(summary)),
                    "<!--steps-->", steps);
  }

private:
  std::string image(Hash id, const char* description) { return html::image(history_.picture(id), description, id); }

  std::string summaryMarkup(const Summary& summary) {
    std::string markup;
    for (const auto& [title, items] : summary.sections) {
      std::string list;
      for (const Summary::Item& item : items)
        list += tag("li", item.needsAttention ? "look" : "", html::linkTo(item.step) + escapeMarkup(item.text));
      markup += section(title, list.empty() ? tag("p", "facts", "None.") : tag("ul", "", list));
    }
    return openingOfReport(summary) + tag("h1", "part", "Summary") +
           tag("header", "", tag("div", "", markup) + image(summary.picture, "The final picture"));
  }

  std::string article(const Step& step, bool isInSlideshow) {
    const std::string traceback = step.edit().traceback;
    const StepId* revert = findIn(reverted_, step.id);
    const std::string facts = step.author + " · " + localTime(step.startedMs, "%H:%M:%S") + " · " +
                              formatDuration(step.durationMs) + (step.failed() ? " · " + wordFor(step.status) : "") +
                              (step.bookmarked ? " · ★ " + step.note : "") +
                              (revert ? fmt::format(" · reverted by step {}", *revert) : "") +
                              (step.command == kNote ? " · " + deliveryOf(step) : "");
    Strings results;
    for (const NamedResult& result : step.results.named)
      results.push_back(inWords(result));
    Strings effects;
    for (const OutsideEffect& effect : outsideEffectsOf(step))
      effects.push_back(effect.text);
    std::string text =
        tag("h2", "", tag("span", "id", fmt::format("#{}", step.id)) + " " + escapeMarkup(step.heading())) +
        tag("p", "facts", escapeMarkup(facts));
    text += section("Results", bullets(results));
    text += section("Beyond the scene", bullets(effects));
    text += section("Changes", bullets(textsOf(step.effects.changes)));
    text += section("Code", step.code.empty() ? "" : tag("pre", "", highlighted(step.code)));
    text += section("Output", block("", step.out + step.err + step.edit().value));
    text += section("Error", block("error", traceback.empty() ? step.error : traceback));
    text += section("Messages", bullets(remarksOf(step)));
    const bool isNewPicture = step.picture != Hash::None && std::exchange(lastPicture_, step.picture) != step.picture;
    std::string sides = isInSlideshow ? fmt::format(R"( data-before="{}" data-after="{}")",
                                                    history_.pictureBefore(step), history_.pictureAfter(step))
                                      : "";
    const auto isFigure = [](const NamedResult& result) { return !result.thumbnail.empty(); };
    std::string pictures = isNewPicture ? image(step.picture, "The view after this step") : "";
    if (const auto figure = std::find_if(step.results.named.begin(), step.results.named.end(), isFigure);
        figure != step.results.named.end()) {
      const auto [before, after] = picturesAround(history_, step);
      const bool hasOverwritten = after == fromBase64(figure->thumbnail);
      pictures += tag("div", "saved",
                      (hasOverwritten ? html::image(before, "The figure that it overwrote", hashOf(before)) : "") +
                          html::image(fromBase64(figure->thumbnail), figure->name, hashOf(figure->thumbnail)));
      if (hasOverwritten && isInSlideshow)
        sides = fmt::format(R"( data-before="{}" data-after="{}")", hashOf(before), hashOf(figure->thumbnail));
    }
    return fmt::format("<article id=\"step{}\" class=\"{}\"{}>{}{}</article>\n", step.id, step.failed() ? "failed" : "",
                       sides, tag("div", "", text), pictures);
  }

  /// Steps off the line are folded away, each run of them by itself.
  std::string allSteps(const std::set<StepId>& edits) {
    std::string markup;
    std::string aside;
    Strings asideTitles;
    const auto endAside = [&] {
      if (!asideTitles.empty())
        markup +=
            tag("details", "", tag("summary", "", escapeMarkup("Off the line: " + listed(asideTitles, 4))) + aside);
      aside.clear();
      asideTitles.clear();
    };
    std::vector<StepId> steps;
    std::vector<Deletion> deletions;
    std::tie(steps, deletions) = stepsToReview(history_, selection_);
    const auto markDeletions = [&](StepId before) {
      for (; !deletions.empty() && deletions.front().first < before; deletions.erase(deletions.begin()))
        markup += fmt::format(R"(<p class="look" id="step{}">{} deleted here.</p>)", deletions.front().first,
                              counted(static_cast<std::size_t>(deletions.front().count), "step"));
    };
    RequestKey request = RequestKey::None;
    for (const StepId id : steps) {
      const Step step = history_.step(id);
      if (step.status == StepStatus::Running ||
          (step.kind() == StepKind::Query && step.picture == Hash::None && step.command != kMeasure))
        continue;
      if (step.effects.requestKey != RequestKey::None &&
          std::exchange(request, step.effects.requestKey) != step.effects.requestKey) {
        endAside();
        markup += tag("p", "request", escapeMarkup(step.effects.request));
      }
      markDeletions(id);
      if (std::binary_search(selection_.line.begin(), selection_.line.end(), id)) {
        endAside();
        markup += article(step, edits.count(id) != 0);
      } else {
        aside += article(step, false);
        asideTitles.push_back(shortened(step.heading(), 50) + (step.failed() ? " (" + wordFor(step.status) + ")" : ""));
      }
    }
    endAside();
    markDeletions(StepId{std::numeric_limits<std::int64_t>::max()});
    return markup;
  }

  History& history_;
  const Selection& selection_;
  std::map<StepId, StepId> reverted_ = revertedSteps(history_, selection_.line);
  Hash lastPicture_ = Hash::None;
};

} // namespace

std::string toReport(History& history, const Selection& selection) {
  return ReportWriter(history, selection).write();
}

} // namespace pvmcp
