#include "history/export/Summary.h"

#include "history/OutsideEffects.h"
#include "history/Overview.h"
#include "history/export/Formats.h"
#include "history/files/CleanedCopies.h"
#include "scene/Describer.h"
#include "scene/SceneNames.h"

#include <map>
#include <set>

namespace pvmcp {
namespace {

using Items = std::vector<Summary::Item>;

constexpr std::size_t kMostItems = 200;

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
    for (const StepId id : stepsOf(history_, selection_))
      read(history_.step(id));
    for (const Deletion& deletion : history_.deletions(selection_.recording.id))
      failures_.push_back(
          {fmt::format("{} {} deleted from the history on {}",
                       deletion.count == 1 ? "A step" : counted(static_cast<std::size_t>(deletion.count), "step"),
                       deletion.count == 1 ? "was" : "were", localTime(deletion.timeMs, "%F %H:%M")),
           deletion.first, true});
    noteDataFiles(selection_.snapshot);
    summary_.name = overviewOf(history_, selection_.recording).name;
    summary_.facts =
        fmt::format("ParaView {} · {} · {}, {} failed", selection_.recording.paraview,
                    localTime(selection_.recording.startedMs, "%F %H:%M"), counted(steps_, "step"), failed_);
    add("Requests", requests());
    add("Findings that still hold: what is wrong with the picture", findings());
    add("Figures whose scene changed after they were saved", outdatedFigures());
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

  struct Figure {
    StepId step;
    Hash scene;
    bool isOfThatScene;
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

  void read(const Step& step) {
    if (step.kind() == StepKind::Query || step.status == StepStatus::Running)
      return;
    ++steps_;
    failed_ += step.failed() ? 1 : 0;
    const bool stands = isOnLine(step.id);
    if (step.effects.requestKey != RequestKey::None && step.kind() == StepKind::Edit && !step.edit().trial) {
      RequestTally& tally =
          requests_.try_emplace(step.effects.requestKey, RequestTally{step.id, step.effects.request}).first->second;
      ++tally.steps;
      tally.standing += stands ? 1 : 0;
      tally.failed += step.failed() ? 1 : 0;
    }
    const bool hasEffects = noteEffects(step, stands);
    noteTrouble(step, stands);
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
    for (const WrittenFile& file : step.effects.files) {
      figures_.erase(file.path);
      lastWrites_[file.path] = {step.id, file.action};
    }
    for (const SavedFigure& figure : step.edit().figures)
      if (!step.edit().trial && !step.edit().isRolledBack)
        figures_[figure.path] = {step.id, step.after, figure.isOfFinalScene};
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

  Items requests() const {
    Items items;
    for (const auto& [key, tally] : requests_)
      items.push_back(
          {fmt::format("{} ({}{}{})", tally.text, counted(tally.steps, "step"),
                       tally.failed > 0 ? fmt::format(", {} failed", tally.failed) : "",
                       tally.standing < tally.steps ? fmt::format(", {} off the line", tally.steps - tally.standing)
                                                    : ""),
           tally.first, tally.failed == tally.steps || tally.standing == 0});
    return items;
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

  Items outdatedFigures() const {
    Items items;
    const ScenePtr last = selection_.snapshot.scene();
    for (const auto& [path, figure] : figures_) {
      const ScenePtr then = history_.snapshots().load(figure.scene).scene();
      Changes changes = then && last ? describeChanges({*then, *last}) : Changes();
      changes.erase(std::stable_partition(changes.begin(), changes.end(), std::mem_fn(&Change::outdatesFigures)),
                    changes.end());
      if (!changes.empty())
        items.push_back({path + " was saved before these changes: " + listed(textsOf(changes), 4), figure.step, true});
      else if (!figure.isOfThatScene)
        items.push_back({path + " does not show what its own step changed afterwards", figure.step, true});
    }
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
    return items;
  }

  History& history_;
  const Selection& selection_;
  Summary summary_;
  std::size_t steps_ = 0;
  std::size_t failed_ = 0;
  std::map<RequestKey, RequestTally> requests_;
  std::map<std::string, Figure> figures_;
  std::map<std::string, std::pair<StepId, std::string>> lastWrites_;
  std::set<std::string> dataFiles_;
  std::pair<StepId, Findings> judged_;      ///< The last step that was judged.
  std::map<std::string, StepId> firstSeen_; ///< By a finding's id, the step since which it holds.
  bool isJudgedToTheEnd_ = false;
  Items effects_;
  Items failures_;
};

} // namespace

Summary summarise(History& history, const Selection& selection) {
  return Summariser(history, selection).run();
}

} // namespace pvmcp
