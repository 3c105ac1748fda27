#pragma once

#include "bridge/session/Engine.h"
#include "bridge/session/Request.h"

namespace pvmcp {

struct Settings;
class Timeline;

/// Tells each caller of each finding once.
class FindingReporter {
public:
  FindingReporter(PictureJudge& judge, const Timeline& timeline, const Settings& settings)
      : judge_(judge), timeline_(timeline), settings_(settings) {}

  bool isOn() const;
  /// All findings that apply to the scene now.
  Findings holding();
  /// The same, or nothing if they are those of the last call and `always` is not set.
  std::optional<Findings> holdingIfChanged(bool always);
  /// Learns what the analyst has set up by hand. No hint offers to change that.
  void observe(const Step& step, const Changes& changes);
  /// Those that the caller has not been told of, and the reason for each blank frame among the pictured views.
  Findings takeUnreported(const Caller& caller, const Strings& picturedViews = {});

private:
  Findings judge();

  PictureJudge& judge_;
  const Timeline& timeline_;
  const Settings& settings_;
  /// The head step at the time of each report, by the finding with its cause and then by the caller's id.
  std::map<std::string, std::map<std::string, StepId>> told_;
  std::set<std::string> subjectsOfAnalyst_;
  RecordingId recording_ = RecordingId::None; ///< In which those were set up.
  Strings lastHolding_;                       ///< Their ids.
};

/// Those that have no finding of the same id and cause among `known`.
Findings without(Findings findings, const Findings& known);

} // namespace pvmcp
