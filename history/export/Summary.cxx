#include "history/export/Summary.h"

#include "history/OutsideEffects.h"
#include "history/Overview.h"
#include "history/export/Formats.h"
#include "history/files/CleanedCopies.h"
#include "history/files/Patterns.h"
#include "scene/SceneNames.h"

#include <map>
#include <set>

namespace pvmcp {
namespace {

using Items = std::vector<Summary::Item>;

constexpr std::size_t kMostItems = 200;
constexpr std::size_t kMostProblemsOfAKind = 3;

/// What was said of a step when it ran. For a figure, also what was wrong with the picture then.
Strings warningsOf(const Step& step, bool hasFigure) {
  Strings warnings;
  for (const Message& message : step.effects.messages)
    warnings.push_back(firstLine(message.inWords()));
  for (const Strings& hints : {step.edit().hints, hasFigure ? step.edit().findings.value_or(Strings()) : Strings()})
    for (const std::string& hint : hints)
      if (const std::string text = hint.substr(0, hint.find(" Mend: "));
          std::count(warnings.begin(), warnings.end(), text) == 0)
        warnings.push_back(text);
  return warnings;
}

/// A study's output is one line that sums it up, and then its table.
std::vector<Strings> tableIn(const std::string& output) {
  const Strings lines = split(output, '\n');
  std::vector<Strings> rows;
  for (std::size_t i = 1; i < lines.size(); ++i)
    rows.push_back(split(lines[i], '\t'));
  return rows;
}

std::string quotedHeading(const Step& step) {
  return "“" + shortened(step.heading(), 70) + "”";
}

Items pipelineOf(const Scene& scene) {
  std::map<ProxyKey, std::string> shown;
  std::vector<ProxyKey> sources;
  for (const ProxyKey key : scene.proxies()) {
    const ProxyRecord& record = scene.proxy(key);
    if (record.kind() == ProxyKind::Source)
      sources.push_back(key);
    if (record.kind() != ProxyKind::Display || !record.isOn("Visibility"))
      continue;
    shown[record.target("Input").key] = record.coloredBy().empty() ? ", shown" : ", shown by " + record.coloredBy();
  }
  Items items;
  for (const ProxyKey key : dependencyOrder(scene, sources)) {
    const ProxyRecord& record = scene.proxy(key);
    const std::string input = sourceNameOf(scene, record.target("Input").key);
    items.push_back({fmt::format("{} ({}{}){}", record.name(), record.definition.type,
                                 input.empty() ? "" : " of " + input, shown[key])});
  }
  return items;
}

class Summariser {
public:
  Summariser(History& history, const Selection& selection) : history_(history), selection_(selection) {}

  Summary run() {
    const auto [steps, deletions] = stepsToReview(history_, selection_);
    for (const StepId id : steps)
      read(history_.step(id));
    for (const Deletion& deletion : deletions)
      failures_.push_back(
          {fmt::format("{} {} deleted from the history on {}",
                       deletion.count == 1 ? "A step" : counted(static_cast<std::size_t>(deletion.count), "step"),
                       deletion.count == 1 ? "was" : "were", localTime(deletion.timeMs, "%F %H:%M")),
           deletion.first, true});
    noteDataFiles(selection_.snapshot);
    const Recording first = chooseRecording(history_, *recordingsOf(history_, selection_).begin());
    summary_.name = overviewOf(history_, selection_.recording.name.empty() ? first : selection_.recording).name;
    summary_.facts = fmt::format("ParaView {} · {} · {}, {} failed", selection_.recording.paraview,
                                 localTime(first.startedMs, "%F %H:%M"), counted(steps_, "step"), failed_);
    addRequests();
    if (!failedCases_.empty())
      summary_.facts += " · " + counted(failedCases_.size(), "failed or doubtful case");
    addProblems(findings());
    addProblems(harm_);
    addProblems(failures_);
    Items aboutPictures = findings();
    append(aboutPictures, aboutFigures_);
    append(failures_, failedCases_);
    add("What is wrong with the final picture or a saved figure", aboutPictures);
    add("Files, programs and hosts", effects_);
    add("Failures and dead ends", failures_);
    add("Data read", dataRead());
    add("Final pipeline", selection_.snapshot.scene() ? pipelineOf(*selection_.snapshot.scene()) : Items());
    return summary_;
  }

private:
  struct RequestTally {
    StepId first;
    std::string text;
    std::size_t steps = 0;
    std::size_t standing = 0;
    std::size_t failed = 0;
  };

  bool isOnLine(StepId id) const { return std::binary_search(selection_.line.begin(), selection_.line.end(), id); }

  void add(const std::string& title, Items items) {
    if (const std::size_t count = items.size(); count > kMostItems) {
      std::stable_partition(items.begin(), items.end(), std::mem_fn(&Summary::Item::needsAttention));
      items.resize(kMostItems);
      items.push_back({fmt::format("And {} more.", count - kMostItems)});
    }
    summary_.sections.push_back({title, std::move(items)});
  }

  /// Takes those that need attention and are not listed yet.
  void addProblems(const Items& items) {
    Items& problems = summary_.problems;
    std::size_t count = 0;
    for (const Summary::Item& item : items) {
      const std::string text = withShortPaths(item.text.substr(0, item.text.find(" Mend: ")));
      if (item.needsAttention && reported_.insert(text).second && ++count <= kMostProblemsOfAKind)
        problems.push_back({shortened(text, 220), item.step, true});
    }
    if (count > kMostProblemsOfAKind)
      problems.back().text += fmt::format(" ({} more of this kind below)", count - kMostProblemsOfAKind);
  }

  void read(const Step& step) {
    if ((step.kind() == StepKind::Query && step.command != kMeasure) || step.status == StepStatus::Running)
      return;
    ++steps_;
    failed_ += step.failed() ? 1 : 0;
    const bool stands = isOnLine(step.id);
    if (step.effects.requestKey != RequestKey::None && step.kind() != StepKind::Move && !step.edit().trial) {
      RequestTally& tally =
          requests_.try_emplace(step.effects.requestKey, RequestTally{step.id, step.effects.request}).first->second;
      ++tally.steps;
      tally.standing += stands ? 1 : 0;
      tally.failed += step.failed() ? 1 : 0;
    }
    const bool hasEffects = noteEffects(step, stands);
    for (const auto& [path, stamp] : step.results.readByPython.stamps)
      if (!startsWith(path, kPatternMark))
        dataFiles_.insert(path);
    if (const StepId* revert = findIn(reverted_, step.id))
      failures_.push_back({fmt::format("{} was reverted by step {}", quotedHeading(step), *revert), step.id});
    else
      noteTrouble(step, stands);
    if (step.kind() == StepKind::Query)
      return;
    if (!step.touched.empty() &&
        std::any_of(step.effects.changes.begin(), step.effects.changes.end(), [](const Change& change) {
          return change.kind == ChangeKind::Added || contains(change.property, "File");
        }))
      noteDataFiles(history_.snapshots().load(step.after));
    if (stands && (step.before != step.after || hasEffects))
      summary_.edits.push_back(step.id);
    if (stands && (step.picture != Hash::None || step.before != step.after))
      summary_.picture = step.picture;
    if (stands && (step.edit().findings || step.before != step.after))
      isJudgedToTheEnd_ = step.edit().findings.has_value();
    if (stands && step.edit().findings)
      noteFindings(step);
  }

  void noteFindings(const Step& step) {
    judged_ = {step.id, step.edit().findingDetails};
    for (const std::string& text : judged_.second.empty() ? *step.edit().findings : Strings())
      judged_.second.push_back({Rule::Unknown, text, text});
    std::map<std::string, StepId> holding;
    for (const Finding& finding : judged_.second)
      holding[finding.id()] = firstSeen_.count(finding.id()) != 0 ? firstSeen_[finding.id()] : step.id;
    firstSeen_ = std::move(holding);
  }

  bool noteEffects(const Step& step, bool stands) {
    const OutsideEffects effects = outsideEffectsOf(step);
    const bool isLeftBehind = !stands && step.kind() == StepKind::Edit;
    for (const OutsideEffect& effect : effects)
      effects_.push_back(
          {fmt::format("{} {}{}", quotedHeading(step), effect.text, isLeftBehind ? " (that step is off the line)" : ""),
           step.id, !effect.isHarmless || isLeftBehind});
    // A figure that is saved again while it is being worked on has replaced only its own draft.
    Step reaching = step;
    reaching.effects.files.clear();
    for (const WrittenFile& file : step.effects.files) {
      const auto [draft, isFirstWrite] = drafts_.try_emplace(
          file.path, file.action == "created" ? std::optional(step.effects.requestKey) : std::nullopt);
      if (isFirstWrite || draft->second != step.effects.requestKey)
        reaching.effects.files.push_back(file);
      lastWrites_[file.path] = {step.id, file.action};
    }
    for (const OutsideEffect& effect : outsideEffectsOf(reaching))
      harm_.push_back({quotedHeading(step) + " " + effect.text, step.id, !effect.isHarmless});
    return !effects.empty();
  }

  void noteTrouble(const Step& step, bool stands) {
    const auto note = [&](const std::string& text, bool needsAttention) {
      failures_.push_back({quotedHeading(step) + " " + text, step.id, needsAttention});
    };
    const auto isError = [](const Message& message) { return message.level == "error"; };
    const auto error = std::find_if(step.effects.messages.begin(), step.effects.messages.end(), isError);
    const bool hasLeftChanges = stands && !step.effects.changes.empty();
    if (step.status == StepStatus::Crashed)
      note("crashed ParaView", true);
    else if (step.failed())
      note(fmt::format("{}{}: {}", step.status == StepStatus::Error ? "failed" : "was stopped",
                       hasLeftChanges ? ", and left behind " + listed(textsOf(step.effects.changes), 3) : "",
                       shortened(firstLine(step.error), 120)),
           hasLeftChanges);
    else if (step.effects.isExact == false)
      note("was not exact: " + shortened(listed(remarksOf(step), 2), 300), true);
    else if (!stands && step.kind() == StepKind::Edit && !step.edit().trial && step.before != step.after)
      note("is off the line: it was undone, or comes later", false);
    else if (stands && error != step.effects.messages.end())
      note("ended well, but ParaView reported: " + shortened(firstLine(error->text), 200), true);
  }

  void noteDataFiles(const Snapshot& snapshot) {
    for (const auto& [path, stamp] : snapshot.scene() ? filesOf(*snapshot.scene()) : FileStamps())
      dataFiles_.insert(originalOf(path).value_or(Original{path}).path);
  }

  void noteStudy(const Step& step, Summary::Result& table) {
    table.table = tableIn(step.out);
    const std::string folder = fs::path(table.listed.result.path).parent_path().string();
    effects_.push_back({quotedHeading(step) + " wrote the study in " + folder, step.id});
    studies_.push_back({"The files of each case, which are listed in " + folder, step.id});
    for (const std::string& warning : table.warnings)
      if (contains(warning, ": failed: ") || contains(warning, ": unchecked: "))
        failedCases_.push_back({"Case " + warning, step.id, true});
  }

  void addRequests() {
    std::map<RequestKey, Summary::Request> requests;
    for (const auto& [key, tally] : requests_)
      requests[key] = {
          {tally.text, tally.first, tally.failed == tally.steps || tally.standing == 0},
          counted(tally.steps, "step") + (tally.failed > 0 ? fmt::format(", {} failed", tally.failed) : "") +
              (tally.standing < tally.steps ? fmt::format(", {} taken back", tally.steps - tally.standing) : "")};

    std::map<ResultState, Items> outdated;
    std::map<std::string, Strings> namesByReason;
    Items warned;
    Items doubted;
    const ListedResults results = resultsOf(history_, selection_);
    for (const ListedResult& one : results)
      if (one.needsAttention())
        namesByReason[one.why].push_back(one.result.name);
    StepId last = StepId::None;
    for (const ListedResult& one : results) {
      Summary::Request& request =
          requests.try_emplace(one.request, Summary::Request{{"Outside any request"}}).first->second;
      Summary::Result& result = request.results.emplace_back(Summary::Result{one});
      if (std::exchange(last, one.step) != one.step && reverted_.count(one.step) == 0) {
        const Step step = history_.step(one.step);
        const std::vector<NamedResult>& own = step.results.named;
        const auto figure = std::find_if(own.begin(), own.end(), std::mem_fn(&NamedResult::isFigure));
        result.warnings = warningsOf(step, figure != own.end());
        if (step.command == kRunCases)
          noteStudy(step, result);
        for (const std::string& warning : step.command == kRunCases ? Strings() : result.warnings) {
          warned.push_back({warning, one.step, true});
          if (figure != own.end())
            aboutFigures_.push_back({figure->name + ": " + warning, one.step, true});
        }
      }
      for (const std::string& doubt : doubtsOf(one.result))
        doubted.push_back({one.result.name + ": " + doubt, one.step, true});
      if (one.needsAttention())
        outdated[one.state].push_back({fmt::format("{}: {}, because {}", listed(namesByReason[one.why], 3),
                                                   one.state == ResultState::DataChanged    ? "from older data"
                                                   : one.state == ResultState::SceneChanged ? "from an earlier scene"
                                                                                            : "cannot be checked",
                                                   one.why),
                                       one.step, true});
    }
    for (auto& [key, request] : requests)
      summary_.requests.push_back(std::move(request));
    for (const Items& items : {outdated[ResultState::DataChanged], doubted, failedCases_,
                               outdated[ResultState::SceneChanged], warned, outdated[ResultState::Unknown]})
      addProblems(items);
  }

  Items findings() const {
    Items items;
    for (const Finding& finding : selection_.findings.value_or(judged_.second)) {
      const StepId* since = findIn(firstSeen_, finding.id());
      items.push_back({finding.hint(), since ? *since : StepId::None, true});
    }
    if (!selection_.findings && !isJudgedToTheEnd_ && !summary_.edits.empty())
      items.push_back({judged_.first == StepId::None ? "The picture was never judged."
                                                     : "The picture was last judged here, and has changed since.",
                       judged_.first});
    return items;
  }

  Items dataRead() const {
    Items items;
    Strings untouched;
    for (const std::string& path : dataFiles_) {
      const auto* write = findIn(lastWrites_, path);
      if (write && write->second != "created")
        items.push_back(
            {path + ", which this step " + (write->second == "deleted" ? "deleted" : "overwrote"), write->first, true});
      else
        untouched.push_back(path);
    }
    for (const std::vector<std::size_t>& series : groupsAlike(untouched))
      for (const std::size_t i : series.size() > 3 ? std::vector{series[0]} : series)
        items.push_back(
            {untouched[i] + (series.size() > 3 ? fmt::format(" and {} more of its series", series.size() - 1) : "")});
    append(items, studies_);
    return items;
  }

  History& history_;
  const Selection& selection_;
  Summary summary_;
  std::size_t steps_ = 0;
  std::size_t failed_ = 0;
  std::map<RequestKey, RequestTally> requests_;
  std::map<StepId, StepId> reverted_ = revertedSteps(history_, selection_.line);
  std::map<std::string, std::optional<RequestKey>> drafts_; ///< By a file's path, the request that made it.
  std::set<std::string> reported_;
  std::map<std::string, std::pair<StepId, std::string>> lastWrites_;
  std::set<std::string> dataFiles_;
  std::pair<StepId, Findings> judged_;      ///< The last step that was judged.
  std::map<std::string, StepId> firstSeen_; ///< By a finding's id, the step since which it holds.
  bool isJudgedToTheEnd_ = false;
  Items effects_;
  Items harm_;
  Items failures_;
  Items studies_;
  Items failedCases_;
  Items aboutFigures_;
};

} // namespace

Summary summarise(History& history, const Selection& selection) {
  return Summariser(history, selection).run();
}

} // namespace pvmcp
