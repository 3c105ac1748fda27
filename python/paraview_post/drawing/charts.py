"""Redraws a line chart view as a matplotlib plot, from the very lines that the chart holds."""

from typing import Any

import numpy
import vtkmodules.vtkChartsCore  # noqa: F401 - without it, Python does not know a chart's methods.
from vtkmodules.util.numpy_support import vtk_to_numpy

from .proxies import displays_in, source_of, value

LINE_STYLES = ["none", "-", "--", ":", "-.", (0, (5, 2, 1, 2, 1, 2)), ":"]
MARKERS = ["", "x", "+", "s", "o", "D"]
POINTS_PER_PIXEL = 0.6
PLAIN_NAMES = {"Points_X": "x", "Points_Y": "y", "Points_Z": "z", "arc_length": "Distance"}


def columns_of(plot: Any) -> tuple[str, Any, str, Any]:
    """The names and the values of x and y. Points outside the data are NaN, which leaves a gap."""
    table = plot.GetInput()
    x, y = (plot.GetData().GetInputArrayToProcess(index, table) for index in (0, 1))
    values = vtk_to_numpy(y).astype(float)
    if mask := table.GetColumnByName("vtkValidPointMask"):
        values[vtk_to_numpy(mask) == 0] = numpy.nan
    if plot.GetUseIndexForXSeries() or not x:
        return "Index", numpy.arange(len(values)), y.GetName(), values
    return x.GetName(), vtk_to_numpy(x).astype(float), y.GetName(), values


def draw_line(plot: Any, axes: Any) -> tuple[Any, str, str]:
    x_name, x, y_name, y = columns_of(plot)
    pen = plot.GetPen()
    pen.GetColorF(color := [0.0] * 3)
    [line] = axes.plot(
        x,
        y,
        label=plot.GetLabel().lstrip("_"),
        color=color,
        linestyle=LINE_STYLES[pen.GetLineType()] if plot.IsA("vtkPlotLine") else "none",
        linewidth=POINTS_PER_PIXEL * pen.GetWidth(),
        marker=MARKERS[plot.GetMarkerStyle()],
        markersize=3,
    )
    return line, x_name, y_name


def set_up_axis(view: Any, side: str, axis: Any, names: set[str]) -> None:
    labels = {key: text for display in displays_in(view) for key, text in source_of(display).labels.items()}
    name = names.pop() if len(names) == 1 else ""
    unit = labels.get(f"{name}_units") or labels.get(f"{name.rpartition('_')[0]}_units")
    axis.set_label_text(
        value(view, f"{side}AxisTitle", "") or PLAIN_NAMES.get(name, name) + (f" ({unit})" if unit else "")
    )
    letter = "x" if side == "Bottom" else "y"
    if value(view, f"{side}AxisLogScale"):
        getattr(axis.axes, f"set_{letter}scale")("log")
    if value(view, f"{side}AxisUseCustomRange"):
        getattr(axis.axes, f"set_{letter}lim")(
            value(view, f"{side}AxisRangeMinimum"), value(view, f"{side}AxisRangeMaximum")
        )


def draw_chart(view: Any, axes: Any) -> None:
    view.StillRender()  # That makes its plots.
    chart, lines, sides = view.GetClientSideObject().GetChart(), [], {"Left": axes}
    names: dict[str, set[str]] = {"Bottom": set(), "Left": set(), "Right": set()}
    for plot in map(chart.GetPlot, range(chart.GetNumberOfPlots())):
        if plot.GetVisible() and plot.GetInput():
            side = "Right" if chart.GetPlotCorner(plot) in (1, 2) else "Left"
            sides[side] = sides.get(side) or axes.twinx()
            line, x_name, y_name = draw_line(plot, sides[side])
            lines.append(line)
            names["Bottom"].add(x_name)
            names[side].add(y_name)
    if not lines:
        raise ValueError("the chart plots no series; set a display's SeriesVisibility")
    set_up_axis(view, "Bottom", axes.xaxis, names["Bottom"])
    for side, own in sides.items():
        set_up_axis(view, side, own.yaxis, names[side])
    if len(lines) > 1 and value(view, "ShowLegend"):
        axes.legend(handles=lines, frameon=False)
    if title := value(view, "ChartTitle", ""):
        axes.set_title(title, fontsize="medium")
