#include "history/export/Replay.h"

#include "history/OutsideEffects.h"
#include "history/results/ResultList.h"
#include "scene/PatchAsPython.h"
#include "scene/PythonText.h"

namespace pvmcp {
namespace {

std::string repeat(const Step& step, const std::string& code) {
  const std::string arguments = assignments(step.edit().arguments);
  if (step.failed())
    return arguments + pythonComment("This failed with " + firstLine(step.error)) + "replay.attempt(" +
           pythonLiteral(code) + ", globals())\n";
  if (contains(code, "__future__"))
    return arguments + "exec(" + pythonLiteral(code) + ")\n";
  return arguments + code + (endsWith(code, "\n") ? "" : "\n");
}

} // namespace

std::vector<StepId> lastTaskOf(History& history, const std::vector<StepId>& line) {
  const std::vector<StepId> starts = markedSteps(history, line, marks::kStartsTask);
  return {starts.empty() ? line.begin() : std::lower_bound(line.begin(), line.end(), starts.back()), line.end()};
}

void ReplayWriter::skipTo(const Snapshot& scene) {
  last_ = scene ? scene : last_;
  isStarted_ = true;
}

void ReplayWriter::add(const Step& step) {
  if (step.kind() == StepKind::Query && (step.code.empty() || step.failed()))
    return;
  const auto isRenewed = [](const NamedResult& result) { return result.renews != StepId::None; };
  if (anyOf(step.results.named, isRenewed))
    return skipTo(history_.snapshots().load(step.after)); // The steps before it give the same with today's data.
  first_ = first_ == StepId::None ? step.id : first_;
  const std::string obstacle = obstacleToRepeating(step);
  if (const std::optional<std::string>& start = step.edit().taskStart) {
    if (!isStarted_ && obstacle.empty() && !start->empty())
      body_ += "\n" + pythonComment("The scene at the start") + "exec(" + pythonLiteral(*start) + ")\n";
  } else if (last_.id() != step.before) {
    addEditsUpTo(history_.snapshots().load(step.before));
  }
  body_ += "\n" + pythonComment(fmt::format("Step {}, by {}: {}", step.id, step.author, step.heading()));
  const Snapshot after = step.after == last_.id() ? last_ : history_.snapshots().load(step.after);
  if (obstacle.empty() && !step.code.empty()) {
    followFolder(step);
    noteEffects(step);
    addImportsFor(step);
    body_ += repeat(step, codeOf(step));
    repeated_.insert(step.id);
  } else {
    standInFor(step, after, obstacle);
  }
  skipTo(after);
}

void ReplayWriter::addEditsUpTo(const Snapshot& next) {
  if (!next)
    return;
  const std::string code = last_.scene() && next.scene() ? patchAsPython({*last_.scene(), *next.scene()})
                           : isStarted_                  ? ""
                                                         : next.script() + "\n";
  if (!code.empty())
    body_ += "\n" + pythonComment(isStarted_ ? "Between steps" : "The scene at the start") +
             (isStarted_ ? code : "exec(" + pythonLiteral(code) + ")\n");
  last_ = next;
}

void ReplayWriter::pinCameras() {
  const ScenePtr scene = last_.scene();
  if (!scene || scene->session().views.empty())
    return;
  Scene withoutCameras = *scene;
  for (const ProxyKey key : scene->session().views) {
    ProxyRecord view = scene->proxy(key);
    for (auto& [name, property] : view.properties)
      if (roleOf(ProxyKind::View, name) == PropertyRole::Camera && cameraPartOf(name) == "camera")
        property.values.clear();
    withoutCameras.set(key, std::move(view));
  }
  body_ += "\n" + pythonComment("The cameras at the end") + patchAsPython({withoutCameras, *scene});
}

std::string ReplayWriter::obstacleToRepeating(const Step& step) const {
  if (step.edit().isRolledBack || (step.status != StepStatus::Ok && step.status != StepStatus::Error))
    return "it was stopped or rolled back";
  if (startsWith(step.error, "Refusal"))
    return "it made a call that was refused, and would hang or crash";
  if (contains(step.code, "ResetSession("))
    return "it resets the session, after which pvpython has no view that works";
  for (const StepId needed : step.edit().needs)
    if (needed >= first_ && repeated_.count(needed) == 0)
      return fmt::format("it uses a variable or an import of step {}, whose code is not run here", needed);
  return "";
}

void ReplayWriter::addImportsFor(const Step& step) {
  for (const StepId id : step.edit().needs)
    if (const std::optional<Step> needed = repeated_.insert(id).second ? history_.find(id) : std::nullopt)
      for (const std::string& line : split(replaced(needed->code, "; ", "\n"), '\n'))
        if ((startsWith(line, "import ") || startsWith(line, "from ")) && !contains(line, "("))
          body_ += line + "\n";
}

void ReplayWriter::standInFor(const Step& step, const Snapshot& after, const std::string& obstacle) {
  if (!step.code.empty()) {
    body_ += pythonComment("Its code is not run, since " + obstacle + ":");
    for (const std::string& line : split(trimmed(step.code), '\n'))
      body_ += pythonComment("  " + line);
  }
  if (!step.code.empty() && !step.edit().isRolledBack)
    remarks_.push_back(fmt::format("Step {} is not run, since {}. {}", step.id, obstacle,
                                   after.scene() && last_.scene()
                                       ? "Its edits to the scene are made instead, without its output and files."
                                       : "Its edits are missing."));
  if (!after.scene() || !last_.scene())
    return;
  for (const Change& change : step.effects.changes)
    body_ += pythonComment("  " + change.text);
  body_ += patchAsPython({*last_.scene(), *after.scene()});
}

void ReplayWriter::followFolder(const Step& step) {
  const std::string& folder = step.edit().folder;
  if (!folder_.empty() && !folder.empty() && folder != folder_)
    body_ += "__import__('os').chdir(" + pythonLiteral(folder) + ")\n";
  folder_ = folder.empty() ? folder_ : folder;
}

void ReplayWriter::noteEffects(const Step& step) {
  Strings effects = step.edit().untracked;
  for (const WrittenFile& file : step.effects.files)
    if (file.action == "deleted")
      effects.push_back("deleted " + file.path);
  if (!effects.empty())
    remarks_.push_back(fmt::format("Step {} {}, and will again.", step.id, listed(effects, 5)));
}

} // namespace pvmcp
