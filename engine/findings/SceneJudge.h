#pragma once

#include "engine/findings/ColorRanges.h"
#include "engine/findings/Visibility.h"

#include <set>

namespace pvmcp {

/// Judges all views, and remembers the result for as long as they stay as they are.
class SceneJudge {
public:
  SceneJudge(Host& host, Frames& frames, ColorRangeJudge::Percentiles percentiles);

  /// From now on it is a finding while this property has no effect.
  void noteAssignment(vtkSMProxy* proxy, const std::string& property);
  Findings judge();

private:
  void judgeSettings();
  void judgeView(vtkSMProxy* view);
  std::vector<Frames::Stamp> stamps();

  Host& host_;
  Frames& frames_;
  VisibilityJudge visibility_;
  ColorRangeJudge colors_;
  ProxyTable<std::set<std::string>> assigned_;
  std::vector<Frames::Stamp> judged_;
  Findings findings_;
};

} // namespace pvmcp
