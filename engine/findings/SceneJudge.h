#pragma once

#include "engine/findings/Coloring.h"
#include "engine/render/Frames.h"
#include "findings/Rules.h"

#include <set>

namespace pvmcp {

/// Applies the rules to all views, and keeps the findings for as long as the views stay as they are.
class SceneJudge {
public:
  SceneJudge(Host& host, Frames& frames, Coloring::Percentiles percentiles);

  /// From now on it is a finding while this property has no effect.
  void noteAssignment(vtkSMProxy* proxy, const std::string& property);
  Findings judge();

private:
  struct KnownCovers {
    std::string arrangement; ///< The camera and the shapes for which they were found.
    CoverCache covers;
  };

  void judgeSettings();
  void judgeView(vtkSMProxy* view);
  void judgeChart(vtkSMProxy* chart);
  CoverCache& coversIn(vtkSMProxy* view);
  std::vector<Frames::Stamp> stamps();

  Host& host_;
  Frames& frames_;
  Coloring coloring_;
  ProxyTable<KnownCovers> covers_;
  ProxyTable<std::set<std::string>> assigned_;
  std::vector<Frames::Stamp> judged_;
  Findings findings_;
};

} // namespace pvmcp
