#include "findings/Rules.h"

namespace pvmcp {

std::optional<Finding> judgePlot(const PlotFacts& plot) {
  const Strings& choices = plot.availableSeries;
  if (!choices.empty() && plot.plottedSeries.empty()) {
    const auto isMeasured = [](const std::string& name) {
      return !startsWith(name, "vtk") && !startsWith(name, "Points_") && name != "arc_length";
    };
    const std::string& first = *std::find_if(choices.begin(), choices.end() - 1, isMeasured);
    return Finding{"no_series",
                   plot.display.name,
                   fmt::format("{} plots no series in {}. It has {}.", plot.name, plot.view.name, listed(choices, 12)),
                   plot.display.set("SeriesVisibility", JsonValue::array({first})),
                   "",
                   plot.view.name};
  }
  for (const PlotFacts::Axis& axis : plot.fixedAxes)
    if (const auto [low, high] = std::minmax(axis.range[0], axis.range[1]);
        axis.values[1] < low || axis.values[0] > high)
      return Finding{"axis_beside_data",
                     plot.display.name,
                     fmt::format("{} cannot be seen: {} ranges from {}, and the {} axis from {}.", plot.name,
                                 listed(axis.columns, 4), rangeInWords(axis.values), lowerCase(axis.side),
                                 rangeInWords(axis.range)),
                     plot.view.set(axis.side + "AxisUseCustomRange", 0),
                     axis.side + rangeInWords(axis.range),
                     plot.view.name};
  return std::nullopt;
}

} // namespace pvmcp
