"""The mean of a value that changes in time, with its error bar, and the frequency of one that repeats."""

import importlib
import math
from typing import Any, Sequence

from .numbers import mean_over_time


def signal(times: Sequence[float], values: Sequence[float]) -> dict[str, Any]:
    """Finds where a signal's start-up ends, and gives its mean from there, with a 95% interval.

    >>> import numpy
    >>> times = numpy.linspace(0, 8, 801)
    >>> found = post.signal(times, 3 + numpy.exp(-4 * times) + numpy.sin(2 * numpy.pi * 2.537 * times))
    >>> found["verdict"], round(found["mean"], 2), round(found["frequency"], 3), round(found["amplitude"], 2)
    ('settled', 3.0, 2.537, 1.0)

    The `verdict` is settled, drifting or too_short. `start` is the end of the start-up, and `uncertainty` allows for
    samples that are correlated. A periodic signal is averaged over whole `cycles`, and has a `frequency` with its
    `frequency_uncertainty`, and an `amplitude`. The times may be uneven. What the signal does not support is None.
    """
    return dict(importlib.import_module(".series.settling", __package__).judge(times, values))


def with_start_up(found: dict[str, Any], times: list[float], values: list[float]) -> dict[str, Any]:
    """Notes whether the start-up shifts the mean over all the times. A part of a cycle is no start-up."""
    is_late = found["start"] is not None and found["start"] - times[0] > 1 / (found["frequency"] or math.inf)
    shift = abs(mean_over_time(times, values) - found["mean"]) if is_late else 0
    return (
        found | {"start_up_shifts_mean": True}
        if shift and shift > found["uncertainty"] + 1e-3 * abs(found["mean"])
        else found
    )


def signals_in(times: list[float], steps: list[dict[str, Any]], quantity: str | None) -> dict[str, Any]:
    """Of the main quantity of a measurement over time, or of each of its components that is more than rounding."""
    wanted = (quantity or "", "force", "value", "flux", "mean")
    name = next((key for key in wanted if all(isinstance(step.get(key), (float, list)) for step in steps)), "")
    rows = [step[name] if isinstance(step[name], list) else [step[name]] for step in steps if name]
    if not rows or not all(
        len(row) == len(rows[0]) and all(isinstance(one, float) and math.isfinite(one) for one in row) for row in rows
    ):
        return {}
    columns: list[Any] = list(zip(*rows))
    sizes, labels = (
        [max(map(math.fabs, column)) for column in columns],
        "xyz" if len(columns) <= 3 else range(len(columns)),
    )
    found = {
        f"{name} {label}" if len(columns) > 1 else name: with_start_up(signal(times, column), times, column)
        for label, column, size in zip(labels, columns, sizes)
        if size >= 1e-9 * max(sizes)
    }
    return {
        key: {field: value for field, value in one.items() if value not in (None, []) and field != "caveats"}
        for key, one in found.items()
    }
