"""What a study's results do as its one input changes: a plot of each and, for meshes, their convergence."""

import json
import math
import pathlib
from typing import Any

from matplotlib.figure import Figure

from ..refinement import convergence

Column = dict[str, Any]  # Its name and unit, and for each case its input, value, uncertainty and whether it is ok.
MOST_PLOTS = 12


def convergence_of(column: Column, dimension: int) -> dict[str, Any]:
    """Only the cases that are ok count."""
    good = {cells: value for cells, value, _, is_ok in column["rows"] if is_ok}
    return convergence(list(good.values()), cells=list(good), dimension=dimension)


def plot(axes: Any, column: Column, found: dict[str, Any] | None) -> None:
    for wanted, style in ((True, {"fmt": "o-"}), (False, {"fmt": "X", "color": "firebrick", "label": "doubtful"})):
        if rows := [row for row in column["rows"] if row[3] == wanted]:
            inputs, values, errors = ([row[at] for row in rows] for at in range(3))
            if wanted and found and found["uncertainty"]:
                errors[inputs.index(max(inputs))] = found["uncertainty"]
            axes.errorbar(
                inputs, values, [error or math.nan for error in errors] if any(errors) else None, capsize=3, **style
            )
    if found and found["extrapolated"] is not None:
        axes.axhline(found["extrapolated"], color="gray", linestyle="--", label="extrapolated")
    axes.set_ylabel(column["name"] + f" [{column['unit']}]" * bool(column["unit"]), parse_math=False)
    axes.ticklabel_format(axis="y", useOffset=False, scilimits=(-3, 4))
    axes.grid(alpha=0.3)
    if axes.get_legend_handles_labels()[0]:
        axes.legend()


def draw(folder: str, input: str, columns: list[Column], dimension: int | None) -> None:
    """With a `dimension`, the input is the number of cells."""
    found = {column["name"]: convergence_of(column, dimension) for column in columns if dimension}
    pathlib.Path(folder, "convergence.json").write_text(json.dumps(found, indent=1), encoding="utf-8")
    across = min(len(columns := columns[:MOST_PLOTS]), 3)
    down = math.ceil(len(columns) / across)
    figure = Figure(figsize=(4.2 * across, 3.2 * down), layout="constrained")
    for place, column in enumerate(columns, 1):
        axes = figure.add_subplot(down, across, place, xscale="log" if dimension else "linear")
        axes.set_xlabel(input, parse_math=False)
        plot(axes, column, found.get(column["name"]))
        if dimension:  # Over so short a range, a log axis would label its minor ticks on top of each other.
            counts = sorted({row[0] for row in column["rows"]})
            axes.set_xticks(counts, [f"{count:,.0f}" for count in counts])
            axes.set_xticks([], minor=True)
    figure.savefig(pathlib.Path(folder, "trends.png"), dpi=200)
