#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Request.h"

#include <map>

namespace pvmcp {

struct Settings;
class Timeline;

/// Tells each caller of each finding once.
class FindingReporter {
public:
  FindingReporter(PictureJudge& judge, const Timeline& timeline, const Settings& settings)
      : judge_(judge), timeline_(timeline), settings_(settings) {}

  bool isOn() const;
  /// All that hold now.
  Findings holding();
  /// Those that the caller has not been told of, and the reason for each blank frame among the pictured views.
  Findings takeNews(const Caller& caller, const Strings& picturedViews = {});

private:
  Findings judge();

  PictureJudge& judge_;
  const Timeline& timeline_;
  const Settings& settings_;
  /// By a finding with its cause, and a caller's id: the end of the line when it was told.
  std::map<std::string, std::map<std::string, StepId>> told_;
};

/// Those that have no finding of the same id and cause among `known`.
Findings without(Findings findings, const Findings& known);

} // namespace pvmcp
