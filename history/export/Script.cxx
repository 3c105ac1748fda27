#include "ExportResources.h"
#include "history/Changes.h"
#include "history/PythonText.h"
#include "history/export/Formats.h"

namespace pvmcp {
namespace {

/// Whether running the code again gives what the step left. One that was cut short would run on.
bool isRepeatable(const Step& step) {
  return !step.code.empty() && !step.details.contains("rolled_back") &&
         (step.status == status::kOk || step.status == status::kError);
}

std::string repeat(const Step& step) {
  const std::string code = assignments(member(step.details, "arguments"));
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
    if (state_->id() != step.before)
      catchUp(history_.states().load(step.before));
    body_ += "\n" + pythonComment("Step " + std::to_string(step.id) + ", by " + step.author + ": " + step.heading());
    const StatePtr after = step.after == state_->id() ? state_ : history_.states().load(step.after);
    if (isRepeatable(step)) {
      body_ += repeat(step);
    } else if (after && isNative_) {
      for (const std::string& change : textsOf(member(step.details, "changes")))
        body_ += pythonComment("  " + change);
      body_ += transitionCode(*state_, *after);
    }
    state_ = after ? after : state_;
    isStarted_ = true;
  }

  /// Covers what no step did: the scene that the line began with, and the camera moves in between.
  void catchUp(const StatePtr& state) {
    if (!state)
      return;
    const std::string script = state->script();
    const bool wasNative = std::exchange(isNative_, script.empty());
    const std::string code = isNative_ && wasNative ? transitionCode(*state_, *state) : isStarted_ ? "" : script + "\n";
    if (!code.empty())
      body_ += "\n" + pythonComment(isStarted_ ? "Between steps" : "The scene at the start") + code;
    state_ = state;
  }

  /// pvpython has no window to move the camera as ParaView's does, so the last word is the recorded one.
  void pinCameras() {
    State blank = *state_;
    for (const Key key : state_->json(keys::kScene).value("views", Json::array())) {
      Json view = state_->json(key);
      for (const auto& [name, values] : view["props"].items())
        if (startsWith(name, "Camera") || name == "CenterOfRotation")
          values = nullptr;
      blank.set(key, makeRecord(view));
    }
    body_ += "\n" + pythonComment("The cameras at the end") + transitionCode(blank, *state_);
  }

  bool hasViews() const { return isNative_ && state_->id() != 0; }
  const std::string& body() const { return body_; }

private:
  History& history_;
  StatePtr state_ = std::make_shared<State>();
  bool isNative_ = true;
  bool isStarted_ = false;
  std::string body_;
};

} // namespace

std::string toScript(History& history, const Selection& selection) {
  ScriptWriter writer(history);
  for (const Id id : selection.line)
    if (const Step step = history.step(id); step.kind == StepKind::Edit)
      writer.add(step);
  writer.catchUp(selection.state);
  if (writer.hasViews())
    writer.pinCameras();
  return pythonComment("Recorded with ParaView " + selection.recording.paraview + " on " +
                       localTime(selection.recording.startedMs, "%Y-%m-%d") + ". Run it with pvpython.") +
         std::string(resources::exportFile("replay.py")) +
         "\n\nimport paraview\nfrom paraview import simple\nfrom paraview.simple import *\n\nreplay = Replay()\n" +
         writer.body();
}

} // namespace pvmcp
