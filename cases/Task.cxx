#include "cases/Task.h"

#include "cases/CaseLiterals.h"
#include "cases/CasePaths.h"
#include "history/export/Replay.h"
#include "history/results/Basis.h"
#include "scene/Emptying.h"
#include "scene/PatchAsPython.h"
#include "scene/PythonText.h"

namespace pvmcp {
namespace {

constexpr double kLeastTimeoutSeconds = 600;
constexpr double kTimeoutOverRecorded = 50;

std::string codeToOpen(JsonValue parameters) {
  const JsonValue paths = parameters["path"];
  std::string code = "open_data(" + pythonLiteral(paths.size() == 1 ? paths[0] : paths);
  parameters.erase("path");
  for (const auto& [name, value] : parameters.items())
    if (!(name == "decimal" && value == "auto"))
      code += ", " + name + "=" + pythonLiteral(value);
  return code + ")\n";
}

bool isAboutAStudy(const Step& step, const std::set<StepId>& others) {
  const std::vector<StepId>& needs = step.edit().needs;
  return step.command == kRunCases || contains(step.code, "study_table") ||
         std::any_of(needs.begin(), needs.end(), [&](StepId id) { return others.count(id) != 0; });
}

} // namespace

Task::Task(History& history, const std::vector<StepId>& line, StepId first) : history_(history) {
  if (first != StepId::None && !std::binary_search(line.begin(), line.end(), first))
    throw std::invalid_argument(fmt::format("step {} is not among those that led to the present scene", first));
  std::set<StepId> aboutStudies;
  std::set<StepId> needed;
  std::size_t count = 0;
  for (const StepId id : first == StepId::None
                             ? lastTaskOf(history, line)
                             : std::vector(std::lower_bound(line.begin(), line.end(), first), line.end())) {
    Step step = history.step(id);
    if (step.kind() == StepKind::Query && step.results.named.empty())
      continue;
    if (step.edit().taskStart && !steps_.empty())
      throw std::invalid_argument(fmt::format("step {} started a new task, so from_step cannot be before it", id));
    if (isAboutAStudy(step, aboutStudies))
      aboutStudies.insert(id);
    needed.insert(step.edit().needs.begin(), step.edit().needs.end());
    for (const NamedResult& result : aboutStudies.count(id) == 0 ? step.results.named : std::vector<NamedResult>()) {
      const auto same = std::find_if(results_.begin(), results_.end(),
                                     [&](const auto& other) { return other.second.identity() == result.identity(); });
      (same == results_.end() ? results_.emplace_back() : *same) = {id, result};
      count = step.command == kGetResults ? count : steps_.size() + 1;
    }
    steps_.push_back(std::move(step));
  }
  if (count == 0)
    throw std::invalid_argument("the task has no result to repeat. Name a value with post.result(name, value, unit) or "
                                "with measure's name, or save a figure or a table");
  steps_.resize(count);
  for (const Step& step : steps_) {
    const bool hasLeftNothing = step.effects.changes.empty() && step.edit().variables.empty() &&
                                step.results.named.empty() && needed.count(step.id) == 0 && !step.edit().taskStart;
    if (aboutStudies.count(step.id) != 0 || step.command == kGetResults ||
        (hasLeftNothing && (step.failed() || step.code.empty())))
      leftOut_.insert(step.id);
  }
}

Strings Task::filesRead() const {
  Strings files;
  const auto add = [&](const FileStamps& stamps) {
    for (const auto& [path, stamp] : stamps)
      if (stamp && std::count(files.begin(), files.end(), path) == 0)
        files.push_back(path);
  };
  for (const Step& step : steps_)
    if (const ScenePtr scene = step.touched.empty() ? nullptr : history_.snapshots().load(step.after).scene())
      for (const ProxyKey reader : scene->readers())
        add(dataFilesOf(scene->proxy(reader)));
  for (const Step& step : steps_)
    if (leftOut_.count(step.id) == 0)
      add(step.results.inputs.stamps);
  return files;
}

Strings Task::effects() const {
  Strings effects;
  for (const Step& step : steps_) {
    Strings own = step.edit().untracked;
    for (const std::string& host : step.edit().hosts)
      own.push_back("contacted " + host);
    for (const WrittenFile& file : step.effects.files)
      if (file.action == "deleted")
        own.push_back("deleted " + file.path);
    if (!own.empty() && leftOut_.count(step.id) == 0 && !step.edit().isRolledBack)
      effects.push_back(fmt::format("step {} {}", step.id, listed(own, 3)));
  }
  return effects;
}

bool Task::isDraft(const Step& step) const {
  const auto standsOrIsRead = [&](const NamedResult& figure) {
    return figure.isFigure() &&
           (std::any_of(results_.begin(), results_.end(),
                        [&](const auto& one) { return one.first == step.id && one.second.path == figure.path; }) ||
            std::any_of(steps_.begin(), steps_.end(),
                        [&](const Step& other) { return other.results.readByPython.stamps.count(figure.path) != 0; }));
  };
  const std::vector<NamedResult>& own = step.results.named;
  return std::any_of(own.begin(), own.end(), std::mem_fn(&NamedResult::isFigure)) &&
         std::none_of(own.begin(), own.end(), standsOrIsRead) && !contains(step.code, "def ");
}

std::string Task::codeOf(const Step& step) const {
  if (!step.edit().opened.is_null() && !step.failed())
    return codeToOpen(step.edit().opened);
  return isDraft(step) ? withoutSavingFigures(step.code) : step.code;
}

std::string Task::workingFolder() const {
  const auto step =
      std::find_if(steps_.begin(), steps_.end(), [](const Step& one) { return !one.edit().folder.empty(); });
  return step == steps_.end() ? "" : step->edit().folder;
}

Snapshot Task::startingScene() const {
  std::optional<Step> step = steps_.front();
  while (step && step->kind() != StepKind::Edit)
    step = history_.find(step->parent);
  return step ? history_.snapshots().load(step->id == firstStep() ? step->before : step->after) : Snapshot();
}

std::string Task::codeFor(const Study& study) const {
  ReplayWriter writer(history_);
  writer.codeOf = [this](const Step& step) { return codeOf(step); };
  const Snapshot start = startingScene();
  writer.skipTo(start.scene() ? Snapshot(withoutSources(*start.scene())) : Snapshot());
  if (!steps_.front().edit().taskStart)
    writer.addEditsUpTo(start);
  for (const Step& step : steps_)
    leftOut_.count(step.id) != 0
        ? writer.skipTo(step.effects.changes.empty() ? Snapshot() : history_.snapshots().load(step.after))
        : writer.add(step);

  std::string variable = "CASE";
  while (contains(writer.body(), variable))
    variable.insert(0, "THIS_");
  std::string body = withCaseVariable(
      writer.body(), {study.like, fs::is_directory(study.like), workingFolder(), study.shared}, variable);
  const auto timed =
      std::find_if(results_.rbegin(), results_.rend(), [](const auto& one) { return one.second.basis.time; });
  if (timed != results_.rend())
    body = withChosenTime(body, timed->second.basis.time.value_or(0));

  std::string head =
      "from pathlib import Path\n\n" + variable + " = Path(" + dump(study.like) + ")\n\n" +
      pythonComment("`paraview-mcp cases FOLDER` runs this for each case of study.json, with that case above.") +
      pythonComment("Whatever it writes goes into the case's own folder under cases/.");
  for (const std::string& remark : writer.remarks())
    head += pythonComment(remark);
  return head +
         "from paraview.simple import *\nimport paraview_post as post\n"
         "from paraview_mcp_bridge.case import chosen_time, open_data, skip_draft\n"
         "from paraview_mcp_bridge.replay import replay\n" +
         body;
}

void Task::writeInto(Study& study) const {
  const std::string code = codeFor(study);
  const ScenePtr start = startingScene().scene();
  std::string views =
      steps_.front().edit().taskStart.value_or(start ? patchAsPython({Scene(), *withoutSources(*start)}) : "");
  std::set<std::string> plugins;
  std::set<std::string> errors;
  double seconds = 0;
  for (const Step& step : steps_) {
    seconds += step.command == kRunCases ? 0 : step.durationMs / 1000;
    for (const Message& message : step.effects.messages)
      errors.insert(withoutNumbers(firstLine(message.text)));
    for (const WrittenFile& file : step.effects.files)
      if (file.action != "deleted")
        study.writtenByTask.push_back(file.path);
    const ScenePtr scene = step.touched.empty() ? nullptr : history_.snapshots().load(step.after).scene();
    for (const ProxyKey key : scene ? scene->fromPluginsAndCustomFilters() : std::vector<ProxyKey>())
      if (const std::string& plugin = scene->proxy(key).definition.pluginPath;
          !plugin.empty() && plugins.insert(plugin).second)
        views += "LoadPlugin(" + dump(plugin) + ", remote=False)\n";
  }
  study.knownErrors.assign(errors.begin(), errors.end());
  study.workingFolder = workingFolder();
  study.recordedTask = hashOf(essenceOf(code));
  if (study.timeoutSeconds == 0)
    study.timeoutSeconds = std::ceil(std::max(kLeastTimeoutSeconds, kTimeoutOverRecorded * seconds));
  for (const auto& [step, result] : results_)
    study.recorded.push_back({result.name, result.value, result.unit, result.path});

  fs::create_directories(study.folder);
  // Someone may have edited the task by hand.
  if (const std::string old = readFileIfThere(study.taskFile()); !old.empty() && old != code)
    replaceFile(study.folder / "task.previous.py", old);
  replaceFile(study.taskFile(), code);
  replaceFile(study.viewsFile(),
              pythonComment("The empty views with which the task began. Each worker runs this once.") +
                  "from paraview.simple import *\nfrom paraview_mcp_bridge.replay import replay\n\n" + views);
}

} // namespace pvmcp
