#include "common/ParaViewPrograms.h"
#include "history/export/Formats.h"
#include "scene/PatchAsPython.h"
#include "scene/PythonText.h"

#include <set>

namespace pvmcp {
namespace {

std::string repeat(const Step& step) {
  const std::string code = assignments(step.edit().arguments);
  if (step.failed())
    return code + pythonComment("This failed with " + firstLine(step.error)) + "replay.attempt(" +
           pythonLiteral(step.code) + ", globals())\n";
  if (contains(step.code, "__future__"))
    return code + "exec(" + pythonLiteral(step.code) + ")\n";
  return code + step.code + "\n";
}

class ScriptWriter {
public:
  explicit ScriptWriter(History& history) : history_(history) {}

  void add(const Step& step) {
    if (last_.id() != step.before)
      addEditsUpTo(history_.snapshots().load(step.before));
    body_ += "\n" + pythonComment(fmt::format("Step {}, by {}: {}", step.id, step.author, step.heading()));
    const Snapshot after = step.after == last_.id() ? last_ : history_.snapshots().load(step.after);
    if (const std::string obstacle = obstacleToRepeating(step); obstacle.empty() && !step.code.empty()) {
      followFolder(step);
      noteEffects(step);
      body_ += repeat(step);
      repeated_.insert(step.id);
    } else {
      standInFor(step, after, obstacle);
    }
    last_ = after ? after : last_;
    isStarted_ = true;
  }

  /// Covers what no step did: the scene that the line began with, and the camera moves in between.
  void addEditsUpTo(const Snapshot& next) {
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

  /// pvpython has no window to move the camera as ParaView's does, so the last word is the recorded one.
  void pinCameras() {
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

  const std::string& body() const { return body_; }
  const Strings& remarks() const { return remarks_; }

private:
  /// Why running its code again would not give what it left, or "".
  std::string obstacleToRepeating(const Step& step) const {
    if (step.edit().isRolledBack || (step.status != StepStatus::Ok && step.status != StepStatus::Error))
      return "it was stopped or rolled back";
    if (startsWith(step.error, "Refusal"))
      return "it made a call that was refused, and would hang or crash";
    if (contains(step.code, "ResetSession("))
      return "it resets the session, after which pvpython has no view that works";
    for (const StepId needed : step.edit().needs)
      if (repeated_.count(needed) == 0)
        return fmt::format("it uses a variable or an import of step {}, whose code is not run here", needed);
    return "";
  }

  void standInFor(const Step& step, const Snapshot& after, const std::string& obstacle) {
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

  void followFolder(const Step& step) {
    const std::string& folder = step.edit().folder;
    if (folder_.empty() && !folder.empty())
      body_ += pythonComment("It ran in the folder " + folder);
    else if (!folder.empty() && folder != folder_)
      body_ += "__import__('os').chdir(" + pythonLiteral(folder) + ")\n";
    folder_ = folder.empty() ? folder_ : folder;
  }

  void noteEffects(const Step& step) {
    Strings effects = step.edit().untracked;
    for (const WrittenFile& file : step.effects.files)
      if (file.action == "deleted")
        effects.push_back("deleted " + file.path);
    if (!effects.empty())
      remarks_.push_back(fmt::format("Step {} {}, and will again.", step.id, listed(effects, 5)));
  }

  std::set<StepId> repeated_;
  std::string folder_;
  Strings remarks_;
  History& history_;
  Snapshot last_{std::make_shared<Scene>()};
  bool isStarted_ = false;
  std::string body_;
};

} // namespace

Exported toScript(History& history, const Selection& selection) {
  ScriptWriter writer(history);
  for (const StepId id : selection.line)
    if (const Step step = history.step(id); step.kind() == StepKind::Edit)
      writer.add(step);
  writer.addEditsUpTo(selection.snapshot);
  writer.pinCameras();
  std::string head =
      pythonComment(fmt::format("Recorded with ParaView {} on {}. Run it with pvpython.", selection.recording.paraview,
                                localTime(selection.recording.startedMs, "%Y-%m-%d")));
  for (const Strings& remarks : {writer.remarks(), describeCleanedCopies(selection)})
    for (const std::string& remark : remarks)
      head += pythonComment(remark);
  head += "\nimport paraview\nfrom paraview import simple\nfrom paraview.simple import *\n\n" +
          pythonComment("Helpers for what was not done by code") + patchAsPythonPreamble() + soundDefaultsAsPython() +
          "Interact = simple.Interact = lambda *_, **__: None\n";
  if (contains(writer.body(), "post.") || contains(writer.body(), "paraview_post"))
    head += "\n" + pythonComment("Where paraview_post is, unless it is installed for this ParaView") +
            "__import__('sys').path.append(" +
            pythonLiteral((installationFolder() / PVMCP_LIBRARY_FOLDER / "python").string()) +
            ")\nimport paraview_post as post\n";
  return {head + writer.body(), std::nullopt, writer.remarks()};
}

} // namespace pvmcp
