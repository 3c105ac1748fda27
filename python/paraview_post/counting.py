"""Statistics of an array, and its values as NumPy arrays."""

import functools
import importlib
from typing import Any, Callable

from . import caveats, doubts, evidence, parts, places, reader_checks, solver_checks
from .caveats import caveat
from .errors import require
from .naming import ASSOCIATIONS, Arrays, Field, groups_for
from .numbers import digits_for, mean_over_time, shortened
from .source import Source, input_of

Answer = dict[str, Any]
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)


def add_all_times(data: Source, field: Field, answer: Answer) -> None:
    found = data.at_each(data.times, functools.partial(data.ask, "statistics", field=field, bins=0))
    every = [data.stamp(time) | step for time, step in zip(data.times, found)]
    steps = [step for step in every if step["count"]]
    low, high = min(steps, key=lambda at: float(at["range"][0])), max(steps, key=lambda at: float(at["range"][1]))
    answer |= {"range": [low["range"][0], high["range"][1]], "min_at": low["min_at"], "max_at": high["max_at"]}
    answer |= {"min_time": low["time"], "max_time": high["time"]}
    answer["over_time"] = [
        {key: step[key] for key in ("time", "date", "range", "mean") if key in step} for step in steps
    ]
    answer["time_mean"] = {
        "mean": mean_over_time(data.times, [step.get("mean") for step in every], data.spans_of(data.times))
    }


def statistics(
    source: Any = None,
    array: str = "",
    *,
    association: str = "any",
    component: int | str | None = None,
    bins: int = 10,
    over_time: bool = False,
) -> Answer:
    """Gives an array's range, mean, percentiles and histogram, its missing values, and where its extremes lie.

    >>> post.statistics(Wavelet(), "RTData")["count"]
    9261

    `mean` counts each point or cell alike, and `weighted_mean` weighs them by length, area or volume. `component` is
    an index or a name, as for `measure`. With `over_time`, the range and its places are those of all times.
    """
    require(bins >= 1, "'bins' must be at least 1")
    data = Source(source)
    with data.with_data(None, data.steps_between() if over_time else []):
        arrays = Arrays(data)
        field = arrays.measured(array, groups_for(association, list(ASSOCIATIONS)), component, is_reduced=True)
        answer: Answer = data.ask("statistics", field=field, bins=bins, weighs=True, is_geographic=data.is_geographic())
        outside = f": all {answer['missing']} are NaN, or outside the data" if answer["missing"] else ""
        require(answer["count"], f"'{array}' holds no numbers{outside}")
        counts = answer.pop("counts", {})
        found = reader_checks.about_reading(data, [array]) + doubts.about_runaway(array, answer.pop("runaway"))
        found += doubts.about_covering(data, {key: answer.pop(key, None) for key in ("masked", "overlaps")})
        found += solver_checks.about_run(data, is_at_one_time=not over_time)
        measured = places.in_words(data, [], {}, "", data.times if over_time else [])
        found += doubts.about_cells(counts) + doubts.about_tensor(array, field)
        if counts.get("curved") and field["group"] == "points":
            text = "The range is that of the nodes. In higher-order cells the values can go beyond it;"
            found.append(caveat("nodal_range", text + " measure looks between the nodes."))
        if (
            field["scalar"] == "magnitude"
            and array in arrays.has_own_names
            and not field["is_vector"]
            and component in (None, -1)
        ):
            text = f"This is the magnitude of {', '.join(field['names'])}, which may mean nothing."
            found.append(caveat("meaningless_magnitude", text + " Choose one as `component`."))
        answer["percentiles"] = {f"{percent:02}": answer["percentiles"][percent] for percent in PERCENTILES}
        digits = max(digits_for([*answer["range"], *answer["percentiles"].values()]), digits_for(answer["bin_edges"]))
        answer |= {"array": array, "association": field["group"], "component": field["scalar"]} | data.stamp(
            data.present()
        )
        if unit := data.labels.get(f"{array}_units"):
            answer["array_unit"] = unit
        evidence.report(data, evidence.Evidence(measured, found, f"statistics of {array} in {data.name}"))
        if over_time:
            add_all_times(data, field, answer)
    positions = {key: shortened(answer[key], 12) for key in ("min_at", "max_at", "time")}
    return dict(shortened(answer, digits)) | positions | {"source": data.name} | caveats.as_fields(found)


def fetched(source: Any, part: Any, time: Any, question_for: Callable[[Source], Callable[[], Any]]) -> Any:
    """With the time "all", the first axis is time."""
    data = Source(source)
    times, at = (data.steps_between(), "first") if time == "all" else ([], time)
    with parts.choose(data, part, data.step_at(at)).with_data(at, times):
        question, names = question_for(data), [part] if isinstance(part, str) else list(part or [])
        shown = data
        if data.in_scene.GetXMLName() == "IntegrateAttributes":  # Its one point stands for all of its input.
            (shown := Source((input_of(data.in_scene), 0))).go_to(data.time)
        measured, doubted = places.in_words(shown, names, {}, "", times), solver_checks.about_run(data, "", not times)
        evidence.report(shown, evidence.Evidence(measured, doubted, f"values of {names} in {data.name}"))
        if not times:
            return question()
        for index, found in enumerate(data.at_each(times, question)):
            if not index:
                every = importlib.import_module("numpy").empty((len(times), *found.shape), found.dtype)
            require(
                found.shape == every.shape[1:],
                f"the mesh is another at the time {times[index]:g}; ask for one time at once",
            )
            every[index] = found
        return every


def values(
    source: Any,
    array: str,
    *,
    part: str | list[str] | None = None,
    time: float | str | None = None,
    association: str = "any",
    component: int | str | None = None,
    order: str | list[str] | None = None,
    tensor: str | None = None,
) -> Any:
    """Gives an array as a NumPy array, over all blocks. From a server, it fetches all of it.

    >>> post.values(Sphere(), "Normals").shape
    (50, 3)

    Its rows match those of `points`. They are NaN where a block lacks the array, or a probe was outside the data.
    The parameters are as for `measure`. With time="all", the first axis is time.
    """

    def question_for(data: Source) -> Callable[[], Any]:
        field = Arrays(data, order, tensor).field(array, groups_for(association, list(ASSOCIATIONS)), component)
        return functools.partial(data.ask, "values", field=field)

    return fetched(source, part, time, question_for)


def points(
    source: Any, *, part: str | list[str] | None = None, time: float | str | None = None, association: str = "points"
) -> Any:
    """Gives the coordinates of the points as a NumPy array, over all blocks.

    >>> float(post.points(Wavelet())[:, 0].max())
    10.0

    The points of a curve, such as the section of a wing, come in their order along it.
    With association="cells", it gives the centers of the cells. `part` and `time` are as for `values`.
    """
    require(association in ("points", "cells"), f"'association' must be points or cells, not {association!r}")

    def question_for(data: Source) -> Callable[[], Any]:
        has_points = data.information.GetNumberOfPoints() + data.information.GetNumberOfCells()
        require(has_points, "a table has no points; `values` gives its columns")
        return functools.partial(data.ask, "points", association=ASSOCIATIONS[association])

    return fetched(source, part, time, question_for)
