#include "engine/findings/Charts.h"

#include "engine/inspect/Emptiness.h"
#include "engine/render/Placement.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

/// Of all the named columns; nothing if one is not known under its name, as a vector's component is not.
std::optional<std::array<double, 2>> rangeOfColumns(vtkPVDataInformation* data, const Strings& names) {
  std::optional<std::array<double, 2>> whole;
  for (const std::string& name : names) {
    vtkPVArrayInformation* array = data->GetArrayInformation(
        name.c_str(), data->GetNumberOfRows() > 0 ? vtkDataObject::ROW : vtkDataObject::POINT);
    const double* range = array ? array->GetComponentFiniteRange(0) : nullptr;
    if (!range || range[0] > range[1])
      return std::nullopt;
    whole = {std::min(range[0], whole ? (*whole)[0] : range[0]), std::max(range[1], whole ? (*whole)[1] : range[1])};
  }
  return whole;
}

std::optional<Finding> judgeAxis(vtkSMProxy* view, vtkSMProxy* display, const std::string& axis,
                                 const Strings& columns) {
  const double low = numberIn(view, (axis + "AxisRangeMinimum").c_str());
  const double high = numberIn(view, (axis + "AxisRangeMaximum").c_str());
  const auto range = rangeOfColumns(computedData(inputOf(display)), columns);
  if (numberIn(view, (axis + "AxisUseCustomRange").c_str()) == 0 || !range ||
      ((*range)[1] >= std::min(low, high) && (*range)[0] <= std::max(low, high)))
    return std::nullopt;
  return findingAbout(display, view, fmt::format("{} axis {} {}", axis, low, high),
                      fmt::format("{} cannot be seen: {} ranges from {}, and the {} axis from {}.{}",
                                  subjectOf(inputOf(display).proxy), listed(columns, 4),
                                  rangeInWords((*range)[0], (*range)[1]), lowerCase(axis), rangeInWords(low, high),
                                  mend(codeToSet(view, axis + "AxisUseCustomRange", 0))));
}

std::optional<Finding> judgeSeries(vtkSMProxy* view, vtkSMProxy* display) {
  vtkSMProxy* source = inputOf(display).proxy;
  if (const std::string text = explainEmptiness(source); !text.empty())
    return findingAbout(source, view, "empty", text);
  vtkSMProperty* visibility = display->GetProperty("SeriesVisibility");
  const Strings choices = visibility ? allowedWords(visibility) : Strings();
  if (choices.empty() || !computedData(inputOf(display)))
    return std::nullopt;
  const JsonValue flags = elementsOf(visibility);
  Strings series;
  for (std::size_t i = 0; i + 1 < flags.size(); i += 2)
    if (flags[i + 1] != "0" && std::count(choices.begin(), choices.end(), flags[i]) != 0)
      series.push_back(flags[i]);
  if (series.empty()) {
    const auto isMeasured = [](const std::string& name) {
      return !startsWith(name, "vtk") && !startsWith(name, "Points_") && name != "arc_length";
    };
    const auto first = std::find_if(choices.begin(), choices.end() - 1, isMeasured);
    return findingAbout(display, view, "no series",
                        fmt::format("{} plots no series in {}. It has {}.{}", subjectOf(source), subjectOf(view),
                                    listed(choices, 12),
                                    mend(codeToSet(display, "SeriesVisibility", JsonValue::array({*first})))));
  }
  const JsonValue corners = elementsOf(display->GetProperty("SeriesPlotCorner"));
  for (std::size_t i = 1; i < corners.size(); i += 2)
    if (corners[i] != "0")
      return std::nullopt; // It uses the right or the top axis.
  std::optional<Finding> finding = judgeAxis(view, display, "Left", series);
  return finding || numberIn(display, "UseIndexForXAxis") != 0
             ? finding
             : judgeAxis(view, display, "Bottom", {textIn(display, "XArrayName")});
}

} // namespace

void judgeChart(vtkSMProxy* view, Findings& findings) {
  const std::vector<vtkSMProxy*> displays = displaysIn(view);
  for (vtkSMProxy* display : displays)
    if (std::optional<Finding> finding = judgeSeries(view, display)) {
      finding->explainsBlankFrame = displays.size() == 1;
      findings.push_back(std::move(*finding));
    }
}

} // namespace pvmcp
