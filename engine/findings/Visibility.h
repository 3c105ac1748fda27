#pragma once

#include "engine/findings/Stage.h"
#include "engine/render/Frames.h"

#include <map>

namespace pvmcp {

/// Finds what is shown but cannot be seen. Bounds, properties and the frame raise doubts, and only a doubt earns the
/// render that settles it: one of the view without the thing in question.
class VisibilityJudge {
public:
  explicit VisibilityJudge(Frames& frames) : frames_(frames) {}

  /// Adds the findings, and gives the things that can be seen.
  std::vector<const Shown*> judge(const Stage& stage, Findings& findings);

private:
  class Sitting;
  /// What covers what holds until the camera or a shape changes, whatever the colors do.
  struct Covers {
    std::string arrangement;
    std::map<vtkSMProxy*, std::optional<Finding>> verdicts;
  };

  Frames& frames_;
  ProxyTable<Covers> covers_;
};

} // namespace pvmcp
