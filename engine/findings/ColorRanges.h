#pragma once

#include "engine/ProxyTable.h"
#include "engine/findings/Stage.h"

namespace pvmcp {

using Range = std::array<double, 2>;

/// The values by which a display is colored.
struct ColoredArray {
  Port source;
  std::string name;
  int association = 0;
  int component = 0; ///< -1 for the magnitude.
};

/// Each gives nothing for a display that no map of numbers colors.
std::optional<ColoredArray> coloredArrayOf(vtkSMProxy* display);
std::optional<Range> coloredRangeOf(vtkSMProxy* display);

/// Holds each color map's range against the values that it colors.
class ColorRangeJudge {
public:
  /// Gives the percentiles from 0 to 100.
  using Percentiles = std::function<std::vector<double>(const ColoredArray&)>;
  struct Use {
    const Stage* stage;
    const Shown* thing;
  };

  explicit ColorRangeJudge(Percentiles percentiles) : percentiles_(std::move(percentiles)) {}

  /// Remembers the ranges that a view has at its present time. No other time is ever computed for a finding.
  void noteRanges(vtkSMProxy* view);
  void judge(const std::vector<Use>& seen, Findings& findings);

private:
  struct Known {
    std::string identity; ///< Of the array and of the settings upstream.
    std::map<double, Range> byTime;
    vtkMTimeType percentilesOf = 0;
    std::vector<double> percentiles;
  };

  Known& knownOf(vtkSMProxy* display);
  std::optional<Finding> judgeMap(vtkSMProxy* map, const std::vector<Use>& uses);
  std::optional<Finding> judgeDistribution(vtkSMProxy* map, const Use& use, const Range& values);
  std::optional<Finding> judgeOverTime(vtkSMProxy* map, const Use& use);

  Percentiles percentiles_;
  ProxyTable<Known> known_;
};

} // namespace pvmcp
