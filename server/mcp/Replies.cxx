#include "server/mcp/Replies.h"

#include "cases/StudyOutput.h"
#include "server/mcp/McpServer.h"

namespace pvmcp {
namespace {

/// Sections of text, each with its own share of the room, so that a flood of output hides no error.
class Reply {
public:
  Reply& add(const std::string& heading, const std::string& text, std::size_t room = 2000) {
    if (!text.empty())
      text_ += (text_.empty() ? "" : "\n") + heading +
               headAndTail(endsWith(text, "\n") ? text.substr(0, text.size() - 1) : text, room);
    return *this;
  }

  Reply& addList(const std::string& heading, const Strings& items, std::size_t room = 2000) {
    return add(heading + (items.size() > 1 ? "\n- " : " "), join(items, "\n- "), room);
  }

  Reply& addEffects(const StepEffects& effects, const OutsideEffects& outside = {},
                    const char* heading = "Changes: ", const std::optional<Strings>& changes = std::nullopt) {
    Strings files = summariseWrittenFiles(effects.files);
    append(files, effects.filesTakenBack);
    for (const SkippedFile& file : effects.filesSkipped)
      files.push_back("left alone " + file.path + ": " + file.reason);
    Strings others;
    for (const OutsideEffect& effect : outside)
      if (effect.kind != EffectKind::File)
        others.push_back(effect.text);
    return addList("Not restored:", effects.notRestored)
        .add(heading, listed(changes.value_or(textsOf(effects.changes)), 25))
        .addList("Files:", files, 1000)
        .addList("Beyond the scene:", others, 1000)
        .addList("VTK:", mapped(effects.messages, &Message::inWords));
  }

  Reply& addHints(const Strings& hints) { return addList("Hint:", hints, 4000); }

  JsonValue finish(bool isError = false, const std::vector<EncodedImage>& images = {}) const {
    JsonValue answer = textResult(headAndTail(text_, kTextBytes), isError);
    for (const EncodedImage& image : images)
      answer["content"].push_back({{"type", "image"}, {"data", image.base64}, {"mimeType", "image/" + image.format}});
    return answer;
  }

private:
  std::string text_;
};

std::string captionOf(const EncodedImage& image) {
  const std::string caption = fmt::format("{}, {} × {}", image.view, image.width, image.height);
  const auto [width, height] = image.viewSize.value_or(std::array{image.width, image.height});
  const bool hasMargins = std::abs(width * image.height - height * image.width) > 2 * (width + height);
  return hasMargins ? fmt::format("{} (the view is {} × {}; the margins are not part of it)", caption, width, height)
                    : caption;
}

std::string historyLine(const HistoryEntry& entry) {
  const Step& step = entry.step;
  const char* place = entry.isOnLine == true ? "" : entry.edit->trial ? " (a trial)" : " (off the line)";
  std::string line = fmt::format("#{} {} {} {}{}{}: {}", step.id, entry.timestamp, step.author, wordFor(step.status),
                                 place, step.bookmarked ? " ★" : "", step.title);
  for (const std::string& text :
       {firstLine(step.code), entry.summary, firstLine(entry.output.out), firstLine(entry.output.error), step.note})
    if (!text.empty() && lowerCase(text) != lowerCase(step.title))
      line += " | " + shortened(text, 120);
  return line;
}

const char* howItWasTakenBack(const StepResult& result) {
  const bool isExact = result.effects.isExact == true;
  if (result.isKept == false)
    return isExact ? " as a trial, and was taken back" : " as a trial, but was NOT wholly taken back";
  return !result.isRolledBack ? "" : isExact ? " and was rolled back" : " and was rolled back, but NOT wholly";
}

/// The files among a step's results are in its list of files already.
Strings newsAmong(const ListedResults& results, bool withDoubts = true) {
  Strings lines;
  std::string lastDoubt;
  for (const ListedResult& one : results) {
    if (one.result.isFile() && !one.needsAttention())
      continue;
    lines.push_back(shortened(inWords(one.result), 400) +
                    (one.needsAttention() ? " (" + wordFor(one.state) + ": " + one.why + ")" : ""));
    if (const Strings doubts = doubtsOf(one.result); withDoubts && !doubts.empty())
      lines.back() += std::exchange(lastDoubt, doubts[0]) == doubts[0] ? ". The same doubt" : ". Doubt: " + doubts[0];
  }
  return lines;
}

Strings linesAboutOpened(const OpenResult& result) {
  Strings lines;
  for (OpenedSource opened : result.only.source.is_null() ? result.opened : std::vector{result.only}) {
    opened.source.erase("id");
    lines.push_back("Source: " + dump(opened.source));
  }
  return lines;
}

/// The hints have the texts of the caveats, in the same order.
JsonValue withTextsOnce(JsonValue answer) {
  if (const Caveats caveats = answer.value("caveats", Caveats()); answer.erase("caveats") != 0)
    for (const Caveat& caveat : caveats)
      answer["caveats"].push_back(wordFor(caveat.severity) + ": " + caveat.code);
  return answer;
}

} // namespace

JsonValue presentStep(const OpenResult& result) {
  const bool hasNoTraceback = !result.ok && (result.status != StepStatus::Error || result.traceback.empty());
  const bool isFailedTrial = !result.ok && result.isKept == false;
  std::vector<EncodedImage> images = isFailedTrial ? std::vector<EncodedImage>() : result.images;
  Strings captions;
  for (const EncodedImage& image : images)
    captions.push_back((image.frames > 0 ? "a sheet of " : "") +
                       (image.path.empty() ? "the step's figure" : image.path));
  if (result.screenshot && !isFailedTrial) {
    images.push_back(*result.screenshot);
    captions.push_back(captionOf(images.back()));
  }
  const char* changes = result.isKept == false ? "It would change: " : result.ok ? "Changes: " : "Left behind: ";
  return Reply()
      .add("Step ", fmt::format("{} {}{}{}", result.step, result.ok ? "ok" : "failed", howItWasTakenBack(result),
                                hasNoTraceback ? ": " + result.error : "."))
      .add("Ran:\n", result.code, 1500)
      .add("Output:\n", result.out, 10'000)
      .add("Stderr:\n", result.err)
      .add("Value: ", result.value, 4000)
      .add("", result.traceback, 3000)
      .addList("Results:", newsAmong(result.results), 3000)
      .add("The answer, as recorded:\n", result.answer, 3000)
      .addEffects(result.effects, result.outsideEffects, changes, result.ok ? result.otherChanges : std::nullopt)
      .addHints(result.hints)
      .add("", join(linesAboutOpened(result), "\n"), 12'000)
      .add("Other readers: ", listed(result.only.otherReaders, 12))
      .add("Pictures: ", join(captions, "; "))
      .finish(!result.ok, images);
}

JsonValue presentMove(const MoveResult& result) {
  if (!result.ok)
    return Reply().add("Not done: ", result.error, 4000).finish(true);
  if (result.isDryRun)
    return Reply()
        .add("No conflict. It would change: ", listed(textsOf(result.effects.changes), 40))
        .addList("It would not be exact:", result.effects.notRestored)
        .finish();
  return Reply()
      .add("", fmt::format("{} ({}). This is step {}.", result.title,
                           result.effects.isExact == true ? "exact" : "NOT exact", result.step))
      .addEffects(result.effects)
      .addHints(result.hints)
      .add("Variables as they were then: ", listed(result.move->reboundVariables, 40))
      .add("Variables dropped: ", listed(result.move->droppedVariables.value_or(Strings()), 40))
      .finish();
}

JsonValue presentVariants(const VariantsResult& result) {
  Reply reply;
  reply.add("", result.isExact ? "The scene is as it was." : "The variants were NOT wholly taken back.")
      .addList("Not restored:", foldedAlike(result.notRestored));
  bool hasAnyWorked = false;
  for (const auto& [value, step] : result.variants) {
    hasAnyWorked = hasAnyWorked || step.ok;
    Strings parts{step.ok ? "ok" : "failed: " + step.error};
    for (const Message& message : step.effects.messages)
      parts.push_back(message.inWords());
    append(parts, step.hints);
    if (!step.effects.filesTakenBack.empty())
      parts.push_back("Its files were taken back: " + listed(step.effects.filesTakenBack, 3));
    if (!step.out.empty())
      parts.push_back("Output: " + trimmed(step.out));
    reply.add(fmt::format("Step {}, {}: ", step.step, shortened(dump(value), 80)), join(parts, ". "), 1200);
  }
  return reply.addHints(result.hints)
      .finish(!hasAnyWorked, result.sheet ? std::vector{*result.sheet} : std::vector<EncodedImage>());
}

JsonValue presentPicture(const ScreenshotResult& result) {
  return Reply().add("", captionOf(result.image)).addHints(result.hints).finish(false, {result.image});
}

JsonValue presentEntry(const HistoryResult& result) {
  const HistoryEntry& entry = result.entries.at(0);
  return Reply()
      .add("", historyLine(entry))
      .add("Request: ", entry.step.effects.request)
      .add("Code:\n", entry.step.code, 8000)
      .add("Output:\n", entry.output.out, 5000)
      .add("Value: ", entry.edit->value)
      .addList("Results:", entry.results)
      .add("", entry.edit->traceback)
      .addEffects(entry.step.effects, entry.outsideEffects)
      .addHints(entry.edit->hints)
      .finish();
}

JsonValue presentHistory(const HistoryResult& result) {
  Strings lines;
  if (result.hasMore)
    lines.push_back(fmt::format("({} earlier: pass before_id {})", result.total - result.entries.size(),
                                result.entries.at(0).step.id));
  for (const HistoryEntry& entry : result.entries)
    lines.push_back(historyLine(entry));
  return Reply().add("", lines.empty() ? "No steps." : join(lines, "\n"), kTextBytes).finish();
}

JsonValue presentBranches(const BranchesResult& result) {
  Strings lines;
  for (const BranchesResult::Branch& branch : result.branches)
    lines.push_back(fmt::format("ends with #{} ({}), {} after #{}", branch.last, branch.title,
                                counted(branch.steps, "step"), branch.forksAfter));
  return lines.empty()
             ? textResult("No abandoned branches.")
             : Reply().addList("Restore to after a branch's last step to return to it:", lines, kTextBytes).finish();
}

JsonValue presentChanges(const ComparisonResult& result) {
  return Reply()
      .add("", result.changes.empty() ? "No differences." : join(textsOf(result.changes), "\n"), kTextBytes)
      .finish();
}

JsonValue presentSearch(const SearchResult& result) {
  Reply reply;
  for (const SearchResult::Match& match : result.matches) {
    const std::string heading = match.name + " (" + match.kind + "): ";
    if (match.parameters)
      reply.add(heading, fmt::format("{} [{}{} of {} runs succeeded] run_recipe takes {}", match.summary,
                                     match.isVerified == true ? "verified, " : "", match.successes.value_or(0),
                                     match.runs.value_or(0), dump(*match.parameters)));
    else
      reply.add(heading, match.details.empty() ? match.summary + " " : match.details, 9000);
  }
  return reply.add("", result.matches.empty() ? "Nothing found; try other words." : "").finish();
}

JsonValue presentResults(const ResultListing& result) {
  constexpr std::size_t kFewestFrames = 4;
  Strings shapes;
  for (const ListedResult& one : result.results) // Only files of one step and state can be alike.
    shapes.push_back(one.result.isFile() ? withoutNumbers(inWords(one)) + dump(one.step) : one.result.name);
  Strings lines;
  for (std::size_t first = 0, end = 0; first < shapes.size(); first = end) {
    while (end < shapes.size() && shapes[end] == shapes[first])
      ++end;
    const bool isSeries = end - first >= kFewestFrames;
    for (std::size_t i = first; i < (isSeries ? first + 1 : end); ++i)
      lines.push_back(inWords(result.results[i]));
    if (isSeries)
      lines.back() += fmt::format(", and {} more up to {}", end - first - 1, result.results[end - 1].result.name);
  }
  return Reply()
      .add("",
           lines.empty() ? "No results yet. Name one with post.result or measure's name, or save a figure."
                         : join(lines, "\n"),
           18'000)
      .add("Code:\n", result.importedCode, 8000)
      .addHints(result.hints)
      .finish();
}

JsonValue presentCases(const CasesResult& result) {
  Strings rows;
  for (const Strings& row : tableInWords(result.cases, result.units))
    rows.push_back(join(row, " | "));
  const std::string variable =
      result.variable.empty() ? ""
                              : ", and in code the variable `" + result.variable + "`, with an array for each column";
  return Reply()
      .add("", result.ok ? result.summary : "Not done: " + result.error, 3000)
      .add("", result.ok ? join(rows, "\n") : "", 9000)
      .addList("Needs attention:", linesNeedingAttention(result.cases), 6000)
      .addList("Convergence:", linesOfConvergence(result.convergence), 3000)
      .addList("Moved since the last run:", linesOfMovedValues(result.cases))
      .addHints(result.hints)
      .add("Table: ", result.table.empty() ? "" : result.table + variable)
      .add("Sheets: ", join(mapped(result.images, &EncodedImage::path), "; "))
      .finish(!result.ok, result.images);
}

/// The quantities that change, with a row for each time, or for an even choice of many. "" for several arrays.
static std::string tableOfTimes(const JsonValue& steps) {
  constexpr std::size_t kMostRows = 60;
  if (steps.size() < 2 || steps[0].contains("arrays") || steps[0].contains("values"))
    return "";
  std::set<std::string> changing;
  for (const JsonValue& step : steps)
    for (const auto& [name, value] : step.items())
      if (name != "time" && !endsWith(name, "_at") && value != member(steps[0], name.c_str()))
        changing.insert(name);
  Strings names{"time"};
  names.insert(names.end(), changing.begin(), changing.end());
  const std::size_t count = std::min(steps.size(), kMostRows);
  std::string text = count < steps.size() ? fmt::format("{} of {} times:\n", count, steps.size()) : "";
  text += join(names, " | ");
  for (std::size_t row = 0; row < count; ++row)
    for (const std::string& name : names)
      text += (name == "time" ? "\n" : " | ") +
              valueInWords(member(steps[row * (steps.size() - 1) / (count - 1)], name.c_str()));
  return text;
}

JsonValue presentMeasurement(JsonValue result) {
  const ListedResults results = result.value("results", ListedResults());
  result.erase("results");
  result.erase("entry_id");
  const std::string table = tableOfTimes(member(result, "over_time"));
  if (!table.empty())
    result.erase("over_time");
  return Reply()
      .add("", dump(withTextsOnce(result)), table.empty() ? kTextBytes - 1000 : kTextBytes / 3)
      .add("", table, kTextBytes / 2)
      .addList("Results:", newsAmong(results, false), 800)
      .finish();
}

JsonValue presentPipeline(JsonValue result) {
  std::map<std::string, int> uses;
  for (const JsonValue& source : member(result, "sources"))
    ++uses[textOf(source, "name")];
  for (std::size_t i = 0; i < member(result, "sources").size(); ++i) // Only an id tells apart sources of one name.
    if (JsonValue& source = result["sources"][i]; uses[textOf(source, "name")] == 1)
      source.erase("id");
  return presentData(result);
}

JsonValue presentData(const JsonValue& result) {
  JsonValue data = result;
  data.erase("entry_id");
  return Reply().add("", dump(withTextsOnce(data)), kTextBytes).finish();
}

} // namespace pvmcp
