#pragma once

#include "engine/findings/Coloring.h"
#include "engine/render/Frames.h"
#include "findings/Rules.h"

namespace pvmcp {

/// Applies the rules to all views, and keeps the findings for as long as the views stay as they are.
class SceneJudge {
public:
  SceneJudge(Host& host, Frames& frames, Coloring::Percentiles percentiles);

  /// From now on it is a finding while this property has no effect.
  void noteAssignment(vtkSMProxy* proxy, const std::string& property);
  Findings judge();

  /// Until `judgeSaved`, watches how a view is drawn for a file, at that file's size and with its palette.
  void watchSaving(vtkSMProxy* view);
  /// The findings about that picture. Without a file, as for a panel of a figure, ParaView's texts are not judged.
  Findings judgeSaved(vtkSMProxy* view, const std::string& file);
  /// No view is then said to show nothing for their sake.
  void noteSourcesAsSeen();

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
  struct Saving {
    std::optional<Observation> observation;
    std::optional<ViewFacts> facts; ///< At the last render.
    bool isTransparent = false;
  };
  std::map<vtkSMProxy*, Saving> savings_;
  unsigned lastOldSource_ = 0; ///< The id of the newest source before this step, or before its last figure.
  std::vector<Frames::Stamp> judged_;
  Findings findings_;
};

} // namespace pvmcp
