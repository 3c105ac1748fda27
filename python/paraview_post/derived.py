"""New sources in the pipeline, made from others."""

from typing import Any

from paraview import servermanager, simple

from .errors import DataError, require
from .naming import Arrays
from .programmable import make_filter, updated
from .source import Source


def stored_arrays(data: Source, array: str | list[str]) -> dict[str, int]:
    arrays = Arrays(data)
    fields = [arrays.measured(name, ["points", "cells"]) for name in ([array] if isinstance(array, str) else array)]
    return {name: field["association"] for field in fields for name, _ in field["columns"]}


def port_of(data: Source) -> Any:
    return servermanager._getPyProxy(data.proxy, data.port)


def difference(a: Any, b: Any, array: str | list[str]) -> Any:
    """Makes a source on the mesh of `a`, in which the array is that of `a` minus that of `b`.

    >>> fine, coarse = Wavelet(), Wavelet(Maximum=250)
    >>> round(post.measure(post.difference(fine, coarse, "RTData"), "RTData")["max"])
    5

    The meshes may differ: `b` is interpolated. Where it has no value, the difference is NaN. The array keeps its
    name, so color it with `ColorBy(display, name, separate=True)` to give it a color map of its own.
    """
    with Source(a).with_data() as first, Source(b).with_data() as second:
        arrays = stored_arrays(first, array)
        stored_arrays(second, array)
    inputs = [port_of(first), port_of(second)]
    return updated(make_filter("difference", inputs, f"{first.name} - {second.name}", arrays=arrays))


def time_mean(source: Any, array: str | list[str], *, follow_mesh: bool = False) -> Any:
    """Makes a source in which the array is its mean over time, with each step weighted by the time around it.

    >>> clock = PythonCalculator(TimeSource(), Expression="0 * points[:, 0] + time_value", ArrayName="t")
    >>> round(post.measure(post.time_mean(clock, "t"), "t")["mean"], 6)
    0.5

    ParaView's TemporalStatistics counts all steps alike, which is wrong if they are uneven. The new source has no
    other arrays. A mesh that moves is refused, since its cells are at no fixed place.

    follow_mesh: averages each node or cell of a moving mesh wherever it goes, as for a deforming solid.
    """
    with Source(source).with_data() as data:
        require(len(data.times) > 1, "a mean over time needs a source with at least two time steps")
        arguments = {
            "arrays": stored_arrays(data, array),
            "spans": data.spans_of(data.times),
            "follows_mesh": follow_mesh,
        }
    made = updated(make_filter("time_mean", [port_of(data)], f"Time mean of {data.name}", "", **arguments))
    if change := Source(made).labels.get("mesh"):
        simple.Delete(made)
        following = ", or pass follow_mesh=True to average each cell wherever it goes" * (change == "moves")
        raise DataError(f"the mesh of {data.name} {change} over time. Resample it onto a fixed mesh first{following}")
    return made
