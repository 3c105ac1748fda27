"""The functions that the client may call about a case."""

import pathlib
from typing import Any

import numpy

from ..errors import DataError, require
from ..wording import offer
from . import foam_fields, foam_histories, foam_monitors, openfoam, su2

Answer = dict[str, Any]
SHARE_OF_RUN = 0.1  # How a value still moves is taken over this much of the run's end.
MOST_POINTS_OF_TREND = 60


def describe(file: str, is_required: bool = False) -> Answer:
    """Empty for data of no known solver. A case that cannot be read says why, and is otherwise unknown."""
    path = pathlib.Path(file).expanduser().absolute()
    try:
        converted, case = openfoam.describe_converted(path), openfoam.case_around(path)
        found = (openfoam.describe(case) if case else {}) | converted or su2.describe(path)
    except Exception as error:
        found = {"why": f"the solver's files cannot be read: {type(error).__name__}: {error}"}
    require(found or not is_required, f"'{file}' is neither a source nor a case of OpenFOAM or SU2")
    return found


def history(case: Answer, name: str) -> Answer:
    """Its `columns`, and the `files` that they are from."""
    require("family" in case or not case, case.get("why", ""))
    require(case.get("histories"), "this data has no tables of its solver beside it")
    if case["family"] == "su2":
        require(name.removesuffix(".csv") == "history", f"there is no history '{name}'; SU2 has only 'history'")
        configuration = pathlib.Path(case["configuration"])
        columns, paths = su2.history(configuration), su2.history_files(configuration)
    else:
        parts = foam_histories.parts_by_name(pathlib.Path(case["folder"]))
        full = foam_histories.short_names(list(parts)).get(name, name.removesuffix(".dat"))
        found = [one for one in parts if one == full] or [one for one in parts if one.endswith("/" + full)]
        if len(found) != 1:
            raise DataError(f"there is no one history '{name}'.{offer(name, found or case['histories'])}")
        columns, paths = foam_histories.joined(parts[found[0]]).columns, sum(parts[found[0]].values(), [])
    return {"columns": {key: column.copy() for key, column in columns.items()}, "files": list(map(str, paths))}


def face_values(folder: str, time: float, is_decomposed: bool, field: str, parts: list[str]) -> Answer | None:
    """By patch. None unless all of them have values."""
    found = {part: foam_fields.face_values(pathlib.Path(folder), time, is_decomposed, field, part) for part in parts}
    return None if any(values is None for values in found.values()) else found


def solver_value(case: Answer, question: Answer, time: float | None) -> Answer | None:
    """The solver's `value` at that time, or at its last, with the `trend` that led to it."""
    if case["family"] == "su2":
        found = su2.monitored_force(case)
    else:
        found = foam_monitors.find(case, openfoam.functions_of(pathlib.Path(case["folder"])), question)
    if not found or not len(times := found.pop("times")):
        return None
    rows = numpy.flatnonzero(numpy.isclose(times, times[-1] if time is None else time, rtol=2e-6, atol=0))
    if not len(rows):
        return None
    row, values = rows[-1], found.pop("values")
    first = max(0, min(row - 1, int(numpy.searchsorted(times, times[row] * (1 - SHARE_OF_RUN)))))
    shown = numpy.unique(numpy.linspace(0, row, MOST_POINTS_OF_TREND).astype(int))
    return found | {
        "value": values[row].tolist(),
        "pressure": found["pressure"][row].tolist() if "pressure" in found else None,
        "movement": float(numpy.linalg.norm(numpy.ptp(values[first : row + 1], axis=0))) if first < row else None,
        "since": float(times[first]),
        "trend": [times[shown].tolist(), values[shown].tolist()],
    }
