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
  /// Adds those that are new to the caller, and the reason for each blank frame among the views that were pictured.
  /// Gives all that hold, if pictures are judged.
  std::optional<Strings> addNews(Strings& hints, const Caller& caller, const Strings& picturedViews = {});
  Strings holding();
  /// For a trial, whose findings leave with it: those that it starts from, and then those that it adds.
  Strings holdingKeys();
  void addAllBut(Strings& hints, const Strings& keys);

private:
  Findings judge();

  PictureJudge& judge_;
  const Timeline& timeline_;
  const Settings& settings_;
  /// By a finding's key and a caller's id: the end of the line when it was told.
  std::map<std::string, std::map<std::string, StepId>> told_;
};

} // namespace pvmcp
