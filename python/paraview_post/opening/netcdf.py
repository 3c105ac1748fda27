"""NetCDF grids by the CF conventions: fill values, valid ranges, maps, the bounds of cells, and time."""

import datetime
import math
import re
from typing import Any

from vtkmodules.vtkCommonCore import vtkVersion

from ..caveats import caveat
from ..errors import require
from . import netcdf_file
from .netcdf_file import CHAR, DOUBLE, FLOAT, NetCdfFile, Variable
from .plan import Facts, Head, Plan


def grids_in(file: NetCdfFile) -> list[Variable]:
    bounds = {variable.text("bounds") for variable in file.variables.values()}
    grids = [one for one in file.variables.values() if len(one.dimensions) > 1 and one.kind != CHAR]
    return [one for one in grids if one.name not in bounds]


def has_dimensions(variable: Variable, chosen: str) -> bool:
    """`chosen` is like "(lat, lon)", and may leave out the time."""
    names = re.findall(r"[^(), ]+", chosen)
    return not names or variable.dimensions[-len(names) :] == names


def masks_of(variable: Variable) -> tuple[list[list[float]], list[float]]:
    """Its unpacked fill values, each with how near to it a value must be, and its unpacked valid range."""
    [scale], [offset] = variable.numbers("scale_factor")[:1] or [1], variable.numbers("add_offset")[:1] or [0]
    is_real = variable.kind in (FLOAT, DOUBLE)

    def slack(stored: float) -> float:
        return 1e-6 * abs(stored * scale) if is_real else abs(scale) / 4

    stored = dict.fromkeys(variable.numbers("_FillValue") + variable.numbers("missing_value"))
    fills = [[value * scale + offset, slack(value)] for value in stored if math.isfinite(value)]
    ends = variable.numbers("valid_range") or [
        (variable.numbers(name) or [end])[0] for name, end in (("valid_min", -1e300), ("valid_max", 1e300))
    ]
    if ends == [-1e300, 1e300] or len(ends) != 2:
        return fills, []
    # The range is of the stored numbers. Some producers give the unpacked range, which then has fractions or is real.
    is_unpacked = not is_real and (scale, offset) != (1, 0) and any(end % 1 for end in ends)
    low, high = sorted(ends if is_unpacked else (end * scale + offset for end in ends))
    return fills, [low - slack(ends[0]), high + slack(ends[1])]


def is_masked_by_reader(variable: Variable) -> bool:
    """The reader masks only the _FillValue of an unpacked variable, and in ParaView 5.13 not even that."""
    version = vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()
    is_packed = variable.kind not in (FLOAT, DOUBLE) or {"scale_factor", "add_offset"} & variable.attributes.keys()
    has_others = set(variable.numbers("missing_value")) - set(variable.numbers("_FillValue"))
    return not is_packed and not has_others and not (9, 3) <= version < (9, 5)


def masks_in(file: NetCdfFile, trusts_reader: bool) -> dict[str, Any]:
    fills, ranges = {}, {}
    for variable in grids_in(file):
        own_fills, own_range = masks_of(variable)
        if own_fills and not (trusts_reader and is_masked_by_reader(variable)):
            fills[variable.name] = own_fills
        if own_range:
            ranges[variable.name] = own_range
    return {"fills": fills, "ranges": ranges} if fills or ranges else {}


def axis_of(file: NetCdfFile, grid: Variable, from_end: int) -> Variable:
    """The coordinate variable of one of a grid's dimensions, or one without attributes if it has none."""
    name = grid.dimensions[-1 - from_end] if from_end < len(grid.dimensions) else ""
    return file.variables.get(name) or Variable(-1, "", 0, [], [], {})


def is_time(axis: Variable) -> bool:
    return " since " in axis.text("units") or axis.text("axis") == "T" or axis.text("standard_name") == "time"


def has_hidden_time(file: NetCdfFile, grid: Variable) -> bool:
    """Whether its first dimension is a time that ParaView's reader takes for an axis of space, as in WRF's files."""
    return grid.dimensions[0].lower().startswith("time") and not is_time(axis_of(file, grid, len(grid.dimensions) - 1))


def times_in(file: NetCdfFile, grid: Variable) -> tuple[list[float], str]:
    """The times of such a dimension, and their unit. It gives none if the file has none."""
    for variable in file.variables.values():
        if variable.dimensions == grid.dimensions[:1] and (variable.name in variable.dimensions or is_time(variable)):
            return file.numbers(variable.name), variable.text("units")
    stamps = [re.findall(r"\d+", text) for text in file.texts("Times")]
    if stamps and all(len(stamp) == 6 for stamp in stamps):
        dates = [datetime.datetime.fromisoformat("{}-{}-{} {}:{}:{}".format(*stamp)) for stamp in stamps]
        return [
            (date - datetime.datetime(1970, 1, 1)).total_seconds() / 60 for date in dates
        ], "minutes since 1970-01-01"
    return [], ""


def read_with_time(plan: Plan, file: NetCdfFile, grid: Variable) -> None:
    steps: list[list[float]] = []  # Each has a time, the index of its file, and its index in that.
    for index, path in enumerate(plan.files):
        with netcdf_file.opened(path) as other:
            require(grid.name in other.variables, f"{path} has no variable {grid.name}")
            times, unit = times_in(other, other.variables[grid.name])
            times = times or [len(steps) + at for at in range(other.variables[grid.name].shape[0])]
            steps += [[time, index, at] for at, time in enumerate(times)]
    steps = sorted({step[0]: step for step in steps}.values())  # Of a time that comes twice, the later run counts.
    spacings = [(file.attributes.get(name) or [1])[0] for name in ("DX", "DY")] + [1]
    axes = [
        file.numbers(name) or [spacing * at for at in range(count)]
        for name, count, spacing in zip(grid.dimensions[:0:-1], grid.shape[:0:-1], spacings)
    ]
    names = [one.name for one in grids_in(file) if one.dimensions == grid.dimensions]
    plan.script = (
        "netcdf_in_time",
        {"names": names, "axes": axes + [[0]] * (3 - len(axes)), "steps": steps, "unit": unit},
    )
    plan.given.pop("Dimensions", None)
    others = {f"({', '.join(one.dimensions)})" for one in grids_in(file) if one.dimensions != grid.dimensions}
    plan.note(
        f"Its dimension {grid.dimensions[0]} is opened as time. Places are on the model's own grid."
        + (f" The property Dimensions loads other variables: {', '.join(sorted(others))}." if others else "")
    )
    if not unit:
        plan.caveats.append(caveat("times_unknown", "The file does not say what its times are, or in which unit."))


def edges_of(file: NetCdfFile, axis: Variable) -> list[float]:
    """The ends of its cells, if the file gives them and they leave no gaps."""
    ends = file.numbers(axis.text("bounds"))
    pairs = sorted(sorted(pair) for pair in zip(ends[::2], ends[1::2]))
    has_gaps = any(not math.isclose(a[1], b[0], rel_tol=1e-5, abs_tol=1e-9) for a, b in zip(pairs, pairs[1:]))
    return [] if has_gaps or not pairs else [pairs[0][0], *(high for _, high in pairs)]


def make_map(plan: Plan, file: NetCdfFile, grid: Variable) -> None:
    east, north, level = (axis_of(file, grid, from_end) for from_end in range(3))
    for axis, towards in ((east, "e(ast)?"), (north, "n(orth)?")):
        if not re.fullmatch(rf"degrees?_? ?{towards}", axis.text("units").lower()):
            return
    plan.properties |= {"SphericalCoordinates": 0, "OutputType": "Rectilinear"}
    longitudes = file.numbers(east.name)
    once = sum(abs(one - longitudes[0]) < 360 - 1e-4 for one in longitudes)
    is_depth = level.text("positive").lower() == "down" and not plan.script
    edges = [edges_of(file, axis) for axis in (east, north)] + [[] if is_time(level) else edges_of(file, level)]
    arguments = {"is_depth": is_depth, "repeated": len(longitudes) - once, "edges": edges}
    plan.corrections.append(("longitude_latitude", arguments))
    height = "" if is_time(level) or not level.text("units") else f", and z the level in {level.text('units')}"
    plan.note(
        f"It is opened as a map: x is the longitude, y the latitude{height}. measure weighs by the true area. For a "
        'globe, pass the properties {"SphericalCoordinates": 1}.'
    )
    if once < len(longitudes):
        plan.note(f"The longitudes from {longitudes[once]:g} on repeat the first ones, and are left out.")


def prepare(plan: Plan, head: Head) -> None:
    plan.properties["ReplaceFillValueWithNan"] = 1
    with netcdf_file.opened(head.path) as file:
        grids = [one for one in grids_in(file) if has_dimensions(one, plan.given.get("Dimensions", ""))]
        if grids and len(grids[0].dimensions) <= 4 and has_hidden_time(file, grids[0]):
            read_with_time(plan, file, grids[0])
        if plan.given.get("ReplaceFillValueWithNan", 1) and (masks := masks_in(file, not plan.script)):
            plan.corrections.append(("fill_values", masks))
        if grids and not {"SphericalCoordinates", "OutputType"} & plan.given.keys():
            make_map(plan, file, grids[0] if plan.script else max(grids, key=lambda one: len(one.dimensions)))


def describe(heads: list[Head]) -> Facts:
    """Its `time_bounds` has each time with the start and the end of the interval that its values stand for."""
    facts: Facts = {"time_bounds": []}
    for head in heads:
        with netcdf_file.opened(head.path) as file:
            grids = grids_in(file)
            if grids and has_hidden_time(file, grids[0]) and grids[0].shape[0] > 1:
                return {"misreading": "ParaView's reader takes its time for an axis of space"}
            if head is heads[0]:
                facts["unmasked"] = sorted({name for group in masks_in(file, True).values() for name in group})
            axis = next((one for one in file.variables.values() if is_time(one) and one.text("bounds")), None)
            if not axis or all(re.search(r"time: *point", one.text("cell_methods")) for one in grids):
                break
            ends = file.numbers(axis.text("bounds"))
            facts["time_bounds"] += [list(row) for row in zip(file.numbers(axis.name), ends[::2], ends[1::2])]
    return facts
