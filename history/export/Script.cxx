#include "history/export/Formats.h"
#include "scene/PatchAsPython.h"
#include "scene/PythonText.h"

namespace pvmcp {
namespace {

/// Whether running the code again gives what the step left. One that was cut short would run on.
bool isRepeatable(const Step& step) {
  return !step.code.empty() && !step.edit().isRolledBack &&
         (step.status == StepStatus::Ok || step.status == StepStatus::Error);
}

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
      catchUp(history_.snapshots().load(step.before));
    body_ += "\n" + pythonComment(fmt::format("Step {}, by {}: {}", step.id, step.author, step.heading()));
    const Snapshot after = step.after == last_.id() ? last_ : history_.snapshots().load(step.after);
    if (isRepeatable(step)) {
      body_ += repeat(step);
    } else if (after.scene() && last_.scene()) {
      for (const Change& change : step.effects.changes)
        body_ += pythonComment("  " + change.text);
      body_ += patchAsPython({*last_.scene(), *after.scene()});
    }
    last_ = after ? after : last_;
    isStarted_ = true;
  }

  /// Covers what no step did: the scene that the line began with, and the camera moves in between.
  void catchUp(const Snapshot& next) {
    if (!next)
      return;
    const std::string code = last_.scene() && next.scene() ? patchAsPython({*last_.scene(), *next.scene()})
                             : isStarted_                  ? ""
                                                           : next.script() + "\n";
    if (!code.empty())
      body_ += "\n" + pythonComment(isStarted_ ? "Between steps" : "The scene at the start") + code;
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
        if (startsWith(name, "Camera") || name == "CenterOfRotation")
          property.values.clear();
      withoutCameras.set(key, std::move(view));
    }
    body_ += "\n" + pythonComment("The cameras at the end") + patchAsPython({withoutCameras, *scene});
  }

  const std::string& body() const { return body_; }

private:
  History& history_;
  Snapshot last_{std::make_shared<Scene>()};
  bool isStarted_ = false;
  std::string body_;
};

} // namespace

std::string toScript(History& history, const Selection& selection) {
  ScriptWriter writer(history);
  for (const StepId id : selection.line)
    if (const Step step = history.step(id); step.kind() == StepKind::Edit)
      writer.add(step);
  writer.catchUp(selection.snapshot);
  writer.pinCameras();
  return pythonComment(fmt::format("Recorded with ParaView {} on {}. Run it with pvpython.",
                                   selection.recording.paraview,
                                   localTime(selection.recording.startedMs, "%Y-%m-%d"))) +
         patchAsPythonPreamble() + writer.body();
}

} // namespace pvmcp
