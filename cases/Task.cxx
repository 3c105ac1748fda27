#include "cases/Task.h"

#include "cases/CasePaths.h"
#include "history/results/Basis.h"
#include "scene/Derived.h"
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
         anyOf(needs, [&](StepId id) { return others.count(id) != 0; });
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
      if (result.renews != StepId::None && (steps_.empty() || result.renews < firstStep()))
        continue; // It is of an earlier task.
      const auto same =
          findIf(results_, [&](const auto& other) { return other.second.identity() == result.identity(); });
      (same == results_.end() ? results_.emplace_back() : *same) = {result.renews == StepId::None ? id : result.renews,
                                                                    result};
      for (const std::string& path : result.basis.files)
        if (const auto* stamp = findIn(step.results.inputs, path))
          inputs_[path] = *stamp;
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

bool Task::isImported() const {
  return anyOf(steps_, [](const Step& step) { return step.effects.isImported; });
}

Strings Task::filesRead() const {
  Strings files;
  const auto add = [&](const FileStamps& stamps) {
    for (const auto& [path, stamp] : stamps)
      if (stamp && !startsWith(path, kPatternMark) && !holds(files, path))
        files.push_back(path);
  };
  for (const Step& step : steps_)
    if (const ScenePtr scene = step.touched.empty() ? nullptr : history_.snapshots().load(step.after).scene())
      for (const ProxyKey reader : scene->readers())
        add(dataFilesOf(scene->proxy(reader)));
  for (const Step& step : steps_)
    if (leftOut_.count(step.id) == 0)
      add(step.results.inputs);
  return files;
}

Strings Task::effects(bool withPrograms) const {
  Strings effects;
  for (const Step& step : steps_) {
    Strings own = withPrograms ? step.edit().untracked : Strings();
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
  const auto isFinalOrRead = [&](const NamedResult& figure) {
    return figure.isFigure() &&
           (anyOf(results_, [&](const auto& one) { return one.first == step.id && one.second.path == figure.path; }) ||
            anyOf(steps_, [&](const Step& other) { return other.results.readByPython.count(figure.path) != 0; }));
  };
  const std::vector<NamedResult>& own = step.results.named;
  return anyOf(own, &NamedResult::isFigure) && !anyOf(own, isFinalOrRead) && !contains(step.code, "def ");
}

bool Task::usesViews() const {
  return anyOf(steps_, [&](const Step& step) {
    const std::vector<NamedResult>& own = step.results.named;
    const ScenePtr scene = step.touched.empty() ? nullptr : history_.snapshots().load(step.after).scene();
    const std::vector<ProxyKey> all = scene ? scene->proxies() : std::vector<ProxyKey>();
    const auto isDisplay = [&](ProxyKey key) { return scene->proxy(key).kind() == ProxyKind::Display; };
    return anyOf(own, &NamedResult::isFigure) || anyOf(all, isDisplay);
  });
}

std::string Task::workingFolder() const {
  const auto step = findIf(steps_, [](const Step& one) { return !one.edit().folder.empty(); });
  return step == steps_.end() ? "" : step->edit().folder;
}

Snapshot Task::startingScene() const {
  std::optional<Step> step = steps_.front();
  while (step && step->kind() != StepKind::Edit)
    step = history_.find(step->parent);
  return step ? history_.snapshots().load(step->id == firstStep() ? step->before : step->after) : Snapshot();
}

ReplayWriter Task::written(const std::function<std::string(const std::string&)>& withoutSaving) const {
  ReplayWriter writer(history_);
  writer.codeOf = [&](const Step& step) {
    if (!step.edit().opened.is_null() && !step.failed())
      return codeToOpen(step.edit().opened);
    return isDraft(step) ? withoutSaving(step.code) : step.code;
  };
  const Snapshot start = startingScene();
  writer.skipTo(start.scene() ? Snapshot(withoutSources(*start.scene())) : Snapshot());
  if (!steps_.front().edit().taskStart)
    writer.addEditsUpTo(start);
  for (const Step& step : steps_)
    leftOut_.count(step.id) != 0
        ? writer.skipTo(step.effects.changes.empty() ? Snapshot() : history_.snapshots().load(step.after))
        : writer.add(step);
  writer.codeOf = nullptr;
  return writer;
}

std::string Task::recordedCode() const {
  return written([](const std::string& code) { return code; }).body();
}

std::string Task::codeFor(const Study& study, const Rewriter& rewrite) const {
  const ReplayWriter writer = written([&](const std::string& code) {
    return rewrite("without_saving_figures", {{"code", code}});
  });
  std::string variable = "CASE";
  while (contains(writer.body(), variable))
    variable.insert(0, "THIS_");
  const auto timed =
      std::find_if(results_.rbegin(), results_.rend(), [](const auto& one) { return one.second.basis.time; });
  const JsonValue time = timed == results_.rend() ? JsonValue() : JsonValue(timed->second.basis.time.value_or(0));
  const JsonValue original{
      {"like", study.like}, {"working_folder", workingFolder()}, {"shared", study.shared}, {"variable", variable}};
  const std::string body =
      study.like.empty() ? writer.body()
                         : rewrite("for_any_case", {{"code", writer.body()}, {"original", original}, {"time", time}});

  std::string head =
      "from pathlib import Path\n\n" + variable + " = Path(" + dump(study.like) + ")\n" + linesToBeginTask(variable) +
      "\n" +
      pythonComment("`pvpython task.py [CASE]` runs one case, and `paraview-mcp cases FOLDER` those of study.json.") +
      pythonComment("Whatever it writes goes into OUT, the case's own folder.");
  for (const std::string& remark : writer.remarks())
    head += pythonComment(remark);
  return head +
         "from paraview.simple import *\nimport paraview_post as post\nfrom paraview_post.study.replay import "
         "replay\n" +
         body;
}

void Task::writeInto(Study& study, const Rewriter& rewrite) const {
  const std::string code = codeFor(study, rewrite);
  const ScenePtr start = startingScene().scene();
  std::string views =
      steps_.front().edit().taskStart.value_or(start ? patchAsPython({Scene(), *withoutSources(*start)}) : "");
  if (!usesViews())
    views.clear(); // Making a view takes as long as a small case.
  std::set<std::string> plugins;
  std::set<std::string> errors;
  double seconds = 0;
  for (const Step& step : steps_) {
    seconds += step.command == kRunCases ? 0 : step.durationMs / 1000;
    if (study.unseenInput.empty() && !step.results.unseenInput.empty() && leftOut_.count(step.id) == 0)
      study.unseenInput = "it " + step.results.unseenInput;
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
  study.recordedInputs = inputs_;
  if (study.timeoutSeconds == 0)
    study.timeoutSeconds = std::ceil(std::max(kLeastTimeoutSeconds, kTimeoutOverRecorded * seconds));
  for (const auto& [step, result] : results_)
    study.recorded.emplace_back(NamedResult{result.name, result.value, result.unit, result.path}).questions =
        result.questions;

  fs::create_directories(study.folder);
  const Study earlier = fs::exists(study.folder / "study.json") ? Study::load(study.folder) : Study();
  views = pythonComment("The empty views with which the task began.") +
          "from paraview.simple import *\nfrom paraview_post.study.replay import replay\n\n" + views;
  replaceKeepingEdits(study.taskFile(), code, earlier.recordedTask);
  replaceKeepingEdits(study.viewsFile(), views, earlier.recordedViews);
  study.recordedTask = hashOf(code);
  study.recordedViews = hashOf(views);
}

} // namespace pvmcp
