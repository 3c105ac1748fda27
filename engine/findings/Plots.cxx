#include "engine/findings/Gathering.h"

#include "engine/inspect/Phrases.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>

namespace pvmcp {
namespace {

/// Adds nothing if a column is not known under its name, as a vector's component is not.
void addAxisIfFixed(vtkSMProxy* chart, vtkPVDataInformation* data, const std::string& side, const Strings& columns,
                    PlotFacts& plot) {
  if (numberIn(chart, (side + "AxisUseCustomRange").c_str()) == 0)
    return;
  Range values{VTK_DOUBLE_MAX, VTK_DOUBLE_MIN};
  for (const std::string& name : columns) {
    vtkPVArrayInformation* array = data->GetArrayInformation(
        name.c_str(), data->GetNumberOfRows() > 0 ? vtkDataObject::ROW : vtkDataObject::POINT);
    const double* range = array ? array->GetComponentFiniteRange(0) : nullptr;
    if (!range || range[0] > range[1])
      return;
    values = {std::min(values[0], range[0]), std::max(values[1], range[1])};
  }
  const Range range{numberIn(chart, (side + "AxisRangeMinimum").c_str()),
                    numberIn(chart, (side + "AxisRangeMaximum").c_str())};
  plot.fixedAxes.push_back({side, range, columns, values});
}

} // namespace

PlotFacts factsOfPlot(vtkSMProxy* chart, vtkSMProxy* display) {
  PlotFacts plot{subjectOf(inputOf(display).proxy), subjectFor(display), subjectFor(chart)};
  vtkPVDataInformation* data = computedData(inputOf(display));
  vtkSMProperty* visibility = display->GetProperty("SeriesVisibility");
  if (!data || !visibility)
    return plot;
  plot.availableSeries = allowedWords(visibility);
  const JsonValue flags = elementsOf(visibility);
  for (std::size_t i = 0; i + 1 < flags.size(); i += 2)
    if (flags[i + 1] != "0" && holds(plot.availableSeries, flags[i]))
      plot.plottedSeries.push_back(flags[i]);
  const JsonValue corners = elementsOf(display->GetProperty("SeriesPlotCorner"));
  for (std::size_t i = 1; i < corners.size(); i += 2)
    if (corners[i] != "0")
      return plot; // It uses the right or the top axis, which are not judged.
  if (!plot.plottedSeries.empty())
    addAxisIfFixed(chart, data, "Left", plot.plottedSeries, plot);
  if (!plot.plottedSeries.empty() && numberIn(display, "UseIndexForXAxis") == 0)
    addAxisIfFixed(chart, data, "Bottom", {textIn(display, "XArrayName")}, plot);
  return plot;
}

} // namespace pvmcp
