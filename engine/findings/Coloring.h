#pragma once

#include "engine/Proxies.h"
#include "engine/ProxyTable.h"
#include "findings/Facts.h"

namespace pvmcp {

/// The values by which a display is colored.
struct ColoredArray {
  Port source;
  std::string name;
  int association = 0;
  int component = 0; ///< -1 for the magnitude.
};

ColorMapFacts factsOfMap(vtkSMProxy* map);

/// Gathers how displays are colored, and remembers what cannot be asked again cheaply.
class Coloring {
public:
  /// Gives the percentiles from 0 to 100.
  using Percentiles = std::function<std::vector<double>(const ColoredArray&)>;

  explicit Coloring(Percentiles percentiles) : percentiles_(std::move(percentiles)) {}

  /// Remembers the ranges that a view has at its present time. No other time is ever computed for a finding.
  void noteRanges(vtkSMProxy* view);
  /// `viewArgument` is what a call needs to be about the display's view.
  void addFacts(vtkSMProxy* display, const std::string& viewArgument, DisplayFacts& facts);

private:
  struct Remembered {
    std::string identity; ///< Of the array and of the settings upstream. If it changes, the rest is forgotten.
    std::map<double, Range> valuesByTime;
    vtkMTimeType percentilesTime = 0;
    std::vector<double> percentiles;
  };

  Remembered& remembered(vtkSMProxy* display, const ColoredArray& array);

  Percentiles percentiles_;
  ProxyTable<Remembered> remembered_;
};

} // namespace pvmcp
