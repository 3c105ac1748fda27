"""Statistics of an array, and its values as NumPy arrays."""

import functools
from typing import Any

from . import caveats
from .naming import ASSOCIATIONS, Arrays, Field
from .numbers import digits_for, mean_over_time, shortened
from .source import Source

Answer = dict[str, Any]
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)


def groups_for(association: str) -> list[str]:
    if association != "any" and association not in ASSOCIATIONS:
        raise ValueError(f"'association' must be any, points, cells or rows, not {association!r}")
    return list(ASSOCIATIONS) if association == "any" else [association]


def add_all_times(data: Source, field: Field, answer: Answer) -> None:
    every = list(data.at_all_times(functools.partial(data.ask, "statistics", field=field, bins=0)))
    steps = [step for step in every if step["count"]]
    low, high = min(steps, key=lambda at: float(at["range"][0])), max(steps, key=lambda at: float(at["range"][1]))
    answer |= {"range": [low["range"][0], high["range"][1]], "min_at": low["min_at"], "max_at": high["max_at"]}
    answer |= {"min_time": low["time"], "max_time": high["time"]}
    answer["over_time"] = [
        {key: step[key] for key in ("time", "date", "range", "mean") if key in step} for step in steps
    ]
    answer["time_mean"] = {
        "mean": mean_over_time([step["time"] for step in every], [step.get("mean") for step in every])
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
    if bins < 1:
        raise ValueError("'bins' must be at least 1")
    with Source(source).with_data(over_time) as data:
        arrays = Arrays(data.information)
        field = arrays.field(array, groups_for(association), component, is_reduced=True)
        answer: Answer = data.ask("statistics", field=field, bins=bins, weighs=True, is_geographic=data.is_geographic())
        if not answer["count"]:
            outside = f": all {answer['missing']} are NaN, or outside the data" if answer["missing"] else ""
            raise ValueError(f"'{array}' holds no numbers{outside}")
        counts = answer.pop("counts", {})
        hints = (
            caveats.about_reading(data)
            + caveats.about_runaway(array, answer.pop("runaway"))
            + caveats.about_cells(counts)
        )
        if counts.get("curved") and field["group"] == "points":
            hints.append(
                "The range is that of the nodes. In higher-order cells the values can go beyond it; measure looks "
                "between the nodes."
            )
        if (
            field["scalar"] == "magnitude"
            and array in arrays.has_own_names
            and not field["is_vector"]
            and component in (None, -1)
        ):
            hints.append(
                f"This is the magnitude of {', '.join(field['names'])}, which may mean nothing. Choose one as "
                "`component`."
            )
        answer["percentiles"] = {f"{percent:02}": answer["percentiles"][percent] for percent in PERCENTILES}
        digits = max(digits_for([*answer["range"], *answer["percentiles"].values()]), digits_for(answer["bin_edges"]))
        answer |= {"array": array, "association": field["group"], "component": field["scalar"]} | data.stamp(
            data.present()
        )
        if unit := data.labels.get(f"{array}_units"):
            answer["array_unit"] = unit
        if over_time:
            add_all_times(data, field, answer)
    places = {key: shortened(answer[key], 12) for key in ("min_at", "max_at", "time")}
    return dict(shortened(answer, digits)) | places | {"source": data.name, "hints": hints}


def values(source: Any, array: str, *, association: str = "any", component: int | str | None = None) -> Any:
    """Gives an array as a NumPy array, over all blocks, at the present time. From a server, it fetches all of it.

    >>> post.values(Sphere(), "Normals").shape
    (50, 3)

    Its rows match those of `points`. They are NaN where a block lacks the array, or a probe was outside the data.
    """
    with Source(source).with_data() as data:
        return data.ask("values", field=Arrays(data.information).field(array, groups_for(association), component))


def points(source: Any, *, association: str = "points") -> Any:
    """Gives the coordinates of the points as a NumPy array, over all blocks, at the present time.

    >>> float(post.points(Wavelet())[:, 0].max())
    10.0

    With association="cells", it gives the centers of the cells.
    """
    if association not in ("points", "cells"):
        raise ValueError(f"'association' must be points or cells, not {association!r}")
    with Source(source).with_data() as data:
        if not data.information.GetNumberOfPoints() + data.information.GetNumberOfCells():
            raise ValueError("a table has no points; `values` gives its columns")
        return data.ask("points", association=ASSOCIATIONS[association])
