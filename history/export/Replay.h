#pragma once

#include "history/History.h"

namespace pvmcp {

/// Writes Python that does steps again: their code, and the edits of those that have none. The `py` export, recipes and
/// studies are all made with it. The code needs `paraview.simple`, `post` and `replay`.
class ReplayWriter {
public:
  explicit ReplayWriter(History& history) : history_(history) {}

  /// The code to run for a step that has some.
  std::function<std::string(const Step&)> codeOf = [](const Step& step) { return step.code; };

  /// Takes this scene as given. What led to it is not written.
  void skipTo(const Snapshot& scene);
  /// First covers what no step did: the scene that the line began with, and camera moves.
  void add(const Step& step);
  void addEditsUpTo(const Snapshot& next);
  void addLine(const std::string& code) { body_ += code; }
  /// pvpython has no window to move the camera as ParaView's does, so the last word is the recorded one.
  void pinCameras();

  const std::string& body() const { return body_; }
  /// What is not done again as it was, and what reaches beyond the scene.
  const Strings& remarks() const { return remarks_; }

private:
  /// Why running its code again would not give what it left, or "".
  std::string obstacleToRepeating(const Step& step) const;
  void addImportsFor(const Step& step);
  void standInFor(const Step& step, const Snapshot& after, const std::string& obstacle);
  void followFolder(const Step& step);
  void noteEffects(const Step& step);

  History& history_;
  std::set<StepId> repeated_;
  StepId first_ = StepId::None;
  std::string folder_;
  Strings remarks_;
  Snapshot last_{std::make_shared<Scene>()};
  bool isStarted_ = false;
  std::string body_;
};

/// The part of a line from the last step that started a task.
std::vector<StepId> lastTaskOf(History& history, const std::vector<StepId>& line);

} // namespace pvmcp
