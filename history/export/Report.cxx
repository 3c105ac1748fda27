// The report: what needs a look, and for each request its answer, figures, tables and numbers.

#include "ExportResources.h"
#include "history/Overview.h"
#include "history/export/Formats.h"
#include "history/export/Markup.h"
#include "history/files/FileVersions.h"
#include "history/results/Answer.h"
#include "history/results/NamedResult.h"
#include "history/results/Sketch.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostFiguresShown = 12; // For one request, beyond those that its answer shows.
constexpr std::size_t kMostProblems = 20;

/// The file as the step left it, if a browser can show that. Else it is the copy that the history has.
std::string figureOf(History& history, const NamedResult& figure) {
  const std::string kind = lowerCase(fs::path(figure.path).extension().string());
  const std::string saved = contains(" .png .jpg .jpeg .gif .svg .mp4 ", " " + kind + " ")
                                ? findContent(history.database(), figure.path, figure.content).value_or("")
                                : "";
  if (kind == ".mp4" && !saved.empty())
    return fmt::format(R"(<video controls autoplay loop muted src="data:video/mp4;base64,{}"></video>)",
                       toBase64(saved));
  const std::string copy = saved.empty() ? history.picture(figure.copy) : saved;
  return html::image(copy.empty() ? fromBase64(figure.thumbnail) : copy, figure.name);
}

/// "" for a result that is neither a figure nor a table.
std::string figureOrTable(History& history, const ListedResult& listed) {
  const NamedResult& result = listed.result;
  const std::string content = result.isFigure() ? figureOf(history, result) : html::table(rowsOf(result));
  const std::string name = result.name + (result.unit.empty() ? "" : " [" + result.unit + "]");
  std::string notes; // A file has no row of its own, in which a study's convergence could be read.
  for (const Caveat& caveat : result.isFile() && !result.isFigure() ? result.caveats : Caveats())
    notes += caveat.severity == Severity::Note ? html::text("div", "", caveat.text) : "";
  return content.empty() ? ""
                         : fmt::format(R"(<figure id="{}">{}<figcaption>{}</figcaption></figure>)",
                                       result.isFile() ? html::anchorOf(listed) : "", content,
                                       html::text("div", "faint", name) + html::linesUnder(listed) + notes);
}

std::string rowOf(History& history, const ListedResult& listed, bool isCited) {
  const NamedResult& result = listed.result;
  const std::string warning = warningAbout(listed);
  std::string pictures;
  if (const std::optional<Sketch> sketch = sketchOf(history, result))
    for (const std::string& picture : picturesOf(*sketch))
      pictures += html::image(picture, "Where " + result.name + " was measured");
  const std::string summary =
      html::text("span", "name", result.name) +
      html::text("b", "", result.isFile() ? "a file" : shortened(valueInWords(result), 300)) +
      html::text("span", warning.empty() ? "faint" : "doubt", warning.empty() ? stateInWords(listed.state) : warning) +
      html::tag("div", "under", html::linesUnder(listed));
  return fmt::format(R"(<details id="{}" class="result{}"><summary>{}</summary>{}{}{}<p>Step {}</p></details>)",
                     html::anchorOf(listed), isCited || !warning.empty() ? " printed" : "", summary, pictures,
                     html::factsAbout(result), html::python(result.code), html::linkTo(listed.step));
}

/// A request whose words are the report's title needs no heading.
std::string sectionOf(History& history, const RequestResults& request, const std::string& title) {
  std::set<std::string> shown;
  const auto show = [&](const ListedResult& one) {
    std::string markup = figureOrTable(history, one);
    if (!markup.empty())
      shown.insert(html::anchorOf(one));
    return markup;
  };
  const std::string heading = request.request.empty() ? "Outside any request" : request.request;
  std::string markup =
      html::text("h2", "", heading == title ? "" : heading) + html::tag("div", "answer", html::answerTo(request, show));
  const std::size_t inAnswer = shown.size();
  std::string rows;
  std::map<std::string, std::string> cases;
  for (const ListedResult& one : request.results) {
    cases.insert(one.result.cases.begin(), one.result.cases.end());
    if (shown.count(html::anchorOf(one)) == 0 && shown.size() < inAnswer + kMostFiguresShown)
      markup += show(one);
    if (!one.result.isFile() || shown.count(html::anchorOf(one)) == 0)
      rows += rowOf(history, one, request.citedBy({"", one.result.identity()}) != nullptr);
  }
  markup += rows.empty() ? "" : html::tag("h3", "", "Numbers, and where they were measured") + rows;
  std::vector<Strings> described{{"Case", "What it is"}};
  for (const auto& [name, description] : cases)
    if (!description.empty())
      described.push_back({name, description});
  return html::tag("section", "",
                   markup + (described.size() > 1 ? html::tag("div", "cases", html::table(described)) : ""));
}

/// Only what could change a conclusion: doubts, changed data, and files of the user's that were written over.
std::string problemsIn(const ResultsByRequest& requests, const std::vector<Step>& steps) {
  std::vector<std::pair<std::string, Strings>> problems; // Each with the links to what has it.
  const auto add = [&](const std::string& problem, const std::string& link) {
    const auto same = findIf(problems, [&](auto& one) { return one.first == problem; });
    (same == problems.end() ? problems.emplace_back(problem, Strings()) : *same).second.push_back(link);
  };
  for (const auto& [key, request] : requests)
    for (const ListedResult& one : request.results) {
      const std::string link =
          fmt::format(R"(<a href="#{}">{}</a>)", html::anchorOf(one),
                      escapeMarkup(one.result.isFile() ? withShortPaths(one.result.path) : one.result.name));
      if (one.state == ResultState::DataChanged)
        add("From older data, since " + withShortPaths(one.why) + ".", link);
      for (const std::string& doubt : doubtsOf(one.result))
        add(doubt, link);
    }
  std::set<std::string> touched;
  for (const Step& step : steps)
    for (const WrittenFile& file : step.effects.files)
      if (touched.insert(file.path).second && file.action != "created" && step.command != "export")
        add(fmt::format("{} was there before, and was {}.", withShortPaths(file.path), file.action),
            "Step " + trimmed(html::linkTo(step.id)));
  std::string items;
  for (std::size_t i = 0; i < std::min(problems.size(), kMostProblems); ++i)
    items += html::tag("li", "", listed(problems[i].second, 5) + ": " + escapeMarkup(problems[i].first));
  if (problems.size() > kMostProblems)
    items += html::text("li", "", fmt::format("And {} more, below.", problems.size() - kMostProblems));
  return items.empty() ? "" : html::tag("aside", "", html::tag("h2", "", "Needs a look") + html::tag("ul", "", items));
}

} // namespace

std::string toReport(History& history, const Selection& selection) {
  const std::set<RecordingId> recordings = recordingsOf(history, selection);
  std::vector<Step> steps;
  for (const RecordingId recording : recordings)
    for (const StepOutline& outline : history.outline(recording))
      if (Step step = history.step(outline.id);
          step.status != StepStatus::Running &&
          (step.kind() != StepKind::Query || step.picture != Hash::None || step.command == kMeasure))
        steps.push_back(std::move(step));
  const ResultsByRequest requests = resultsOf(history, selection);
  const Recording first = chooseRecording(history, *recordings.begin());
  const std::string name = overviewOf(history, selection.recording.name.empty() ? first : selection.recording).name;
  std::string body = html::text("h1", "", name) +
                     html::text("p", "faint",
                                fmt::format("Begun on {} in ParaView {}. Checked against the data on {}.",
                                            localTime(first.startedMs, "%F"), selection.recording.paraview,
                                            localTime(nowMs(), "%F at %H:%M"))) +
                     problemsIn(requests, steps);
  for (const auto& [key, request] : requests)
    body += sectionOf(history, request, &request == &requests.begin()->second ? name : "");
  const Strings page =
      split(replaced(std::string(resources::exportFiles().at("export/report.html")), "<!--here-->", "\f"), '\f');
  return page.at(0) + escapeMarkup(name) + page.at(1) + body + page.at(2) + counted(steps.size(), "step") + page.at(3) +
         stepsOfReport(history, selection, steps) + page.at(4);
}

} // namespace pvmcp
