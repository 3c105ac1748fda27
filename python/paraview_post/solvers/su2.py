"""What an SU2 case says about itself, in its configuration, its history and its log."""

import csv
import math
import pathlib
import re
from typing import Any

import numpy

from . import files

Answer = dict[str, Any]
SETTINGS = (
    "MACH_NUMBER AOA SIDESLIP_ANGLE REYNOLDS_NUMBER FREESTREAM_PRESSURE FREESTREAM_TEMPERATURE INC_DENSITY_INIT "
    "INC_VELOCITY_INIT MU_CONSTANT KIND_TURB_MODEL REF_AREA REF_LENGTH TIME_STEP"
).split()
MARKER_TYPES = {"HEATFLUX": "wall", "ISOTHERMAL": "wall", "EULER": "wall", "FAR": "farfield", "SYM": "symmetryPlane"}
MARKER_TYPES |= {"INLET": "inlet", "SUPERSONIC_INLET": "inlet", "OUTLET": "outlet", "SUPERSONIC_OUTLET": "outlet"}
# By option, what SU2 8 and SU2 7 call the file if it is not set.
OUTPUTS = {"VOLUME_FILENAME": ("vol_solution", "flow"), "SURFACE_FILENAME": ("surface", "surface_flow")}


def value_of(text: str) -> Any:
    items = [
        float(word) if re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", word, re.I) else word
        for word in re.findall(r"[^\s,();]+", text)
    ]
    return items[0] if len(items) == 1 else items


@files.remembered
def options_in(path: pathlib.Path) -> Answer:
    text = re.sub(r"%.*|\\\s*\n", "", path.read_text(errors="replace"))
    return {name.upper(): value_of(value) for name, value in re.findall(r"^\s*(\w+)\s*=(.*)", text, re.MULTILINE)}


def names_in(value: Any) -> list[str]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str) and one != "NONE"]


def output_kind(path: pathlib.Path, options: Answer) -> str:
    stem = re.sub(r"_\d{5,}$", "", path.stem)
    named = {key: [pathlib.Path(str(options[key])).stem] if key in options else usual for key, usual in OUTPUTS.items()}
    return next((key for key in OUTPUTS if stem in named[key]), "")


def configurations_for(path: pathlib.Path) -> list[pathlib.Path]:
    found = [
        one for one in sorted((path if path.is_dir() else path.parent).glob("*.cfg")) if "SOLVER" in options_in(one)
    ]
    return [one for one in found if path.is_dir() or path == one or output_kind(path, options_in(one))]


@files.remembered
def table_in(path: pathlib.Path) -> Answer:
    lines = path.read_text(errors="replace").split("\n")[:-1]
    names, *rows = list(csv.reader(lines, skipinitialspace=True)) or [[]]
    numbers = numpy.array([row for row in rows if len(row) == len(names)], float).reshape(-1, len(names) or 1)
    return {name.strip(): column for name, column in zip(names, numbers.T)}


def history_files(configuration: pathlib.Path) -> list[pathlib.Path]:
    """A restart of an unsteady run starts a file that is named after its first step."""
    stem = pathlib.Path(str(options_in(configuration).get("CONV_FILENAME", "history"))).stem
    return [
        path
        for path in sorted(configuration.parent.glob("*.csv"))
        if re.fullmatch(re.escape(stem) + r"(_\d+)?", path.stem)
    ]


def history(configuration: pathlib.Path) -> Answer:
    whole: Answer = {}
    for part in map(table_in, history_files(configuration)):
        if "Time_Iter" in whole and len(part.get("Time_Iter", [])):
            is_kept = whole["Time_Iter"] < part["Time_Iter"][0]
            part = {name: numpy.concatenate([whole[name][is_kept], part[name]]) for name in part if name in whole}
        whole = part
    return whole


@files.remembered
def mesh_header(path: pathlib.Path) -> dict[str, int]:
    return {name: int(count) for name, count in re.findall(r"^(NDIME|NELEM)=\s*(\d+)", files.head(path), re.MULTILINE)}


def judge(configuration: pathlib.Path, options: Answer, table: Answer) -> tuple[str, str]:
    residuals = {name: float(column[-1]) for name, column in table.items() if name.startswith("rms[") and len(column)}
    ends = ((log.name, files.tail(log, 1 << 16)) for log in files.logs_in(configuration.parent))
    log, text = next((end for end in ends if "Solver Exit" in end[1] or "SU2 has diverged" in end[1]), ("", ""))
    if "SU2 has diverged" in text or not all(value < 20 for value in residuals.values()):
        return "diverged", "its residuals have grown without bound"
    if options.get("TIME_DOMAIN") == "YES":
        return "transient", "it is solved in time"
    if "All convergence criteria satisfied" in text:
        return "converged", f"it met its criteria ({log})"
    if not residuals:
        return (
            ("not_converged", f"it ended before it met its criteria ({log})")
            if log
            else ("unknown", "it has no log or history")
        )
    (name, residual), target = next(iter(residuals.items())), options.get("CONV_RESIDUAL_MINVAL", -8.0)
    state = f"at iteration {iterations(table)[-1]:g}, {name} is {residual:.3g}, and its target is {target:g}"
    if not log and any(not field.startswith("RMS") for field in names_in(options.get("CONV_FIELD"))):
        return (
            ("converged", state)
            if residual <= target
            else ("unknown", "only its log tells whether its forces had settled")
        )
    return "converged" if residual <= target else "not_converged", state


def iterations(table: Answer) -> Any:
    counters = (
        table[name] for name in ("Time_Iter", "Outer_Iter", "Inner_Iter") if name in table and table[name].any()
    )
    return next(counters, numpy.arange(len(next(iter(table.values()), []))))


def volume_file_in(folder: pathlib.Path) -> pathlib.Path | None:
    """The one file with the flow field, if the folder is a run's."""
    found = [
        path
        for path in (folder.glob("*.vtu") if any(folder.glob("*.cfg")) else ())
        if any(output_kind(path, options_in(one)) == "VOLUME_FILENAME" for one in configurations_for(path))
    ]
    return found[0] if len(found) == 1 else None


def describe(path: pathlib.Path) -> Answer:
    if not (found := configurations_for(path)):
        return {}
    known = {"family": "su2", "solver": "SU2", "folder": str(found[0].parent)}
    if len(found) > 1:
        return known | {"why": f"{' and '.join(one.name for one in found[:3])} could each have written it"}
    options, table = options_in(found[0]), history(found[0])
    mesh = found[0].parent / str(options.get("MESH_FILENAME", "mesh.su2"))
    sizes = mesh_header(mesh) if mesh.is_file() else {}
    settings = {name: options[name] for name in SETTINGS if name in options}
    run, why = judge(found[0], options, table)
    is_surface = output_kind(path, options) == "SURFACE_FILENAME"
    return known | {
        "solver": f"SU2 {options['SOLVER']}",
        "configuration": str(found[0]),
        "is_steady": options.get("TIME_DOMAIN") != "YES",
        "parts": {name: kind for key, kind in MARKER_TYPES.items() for name in names_in(options.get(f"MARKER_{key}"))},
        "whole": names_in(options.get("MARKER_PLOTTING")) * is_surface,
        "monitored": names_in(options.get("MARKER_MONITORING")),
        "settings": settings | ({"cells": sizes["NELEM"]} if "NELEM" in sizes else {}),
        "is_plane_flow": not is_surface and sizes.get("NDIME", 2) == 2,
        "axis": "x" if options.get("AXISYMMETRIC") == "YES" else None,
        "is_dimensional": options.get("INC_NONDIM") == "DIMENSIONAL"
        if str(options["SOLVER"]).startswith("INC_")
        else options.get("REF_DIMENSIONALIZATION", "DIMENSIONAL") == "DIMENSIONAL"
        and options.get("SYSTEM_MEASUREMENTS", "SI") == "SI",
        "dynamic_pressure": float(table["RefForce"][-1]) / area
        if len(table.get("RefForce", [])) and (area := options.get("REF_AREA", 1.0))
        else None,
        "histories": ["history"] * bool(table),
        "run": run,
        "why": why,
    }


def monitored_force(case: Answer) -> Answer | None:
    """On the monitored markers, divided by the dynamic pressure."""
    configuration = pathlib.Path(case["configuration"])
    table, options = history(configuration), options_in(configuration)
    if {"CFx", "CFy", "CFz"} <= table.keys():
        values = numpy.column_stack([table[f"CF{axis}"] for axis in "xyz"])
    elif {"CD", "CL"} <= table.keys() and case["is_plane_flow"]:
        angle = math.radians(options.get("AOA", 0))
        values = numpy.outer(table["CD"], [math.cos(angle), math.sin(angle), 0]) + numpy.outer(
            table["CL"], [-math.sin(angle), math.cos(angle), 0]
        )
    else:
        return None
    area = options.get("REF_AREA", 1.0)
    found = {"quantity": "force", "times": iterations(table), "values": values * area, "area": area}
    return found | {"file": history_files(configuration)[-1].name} if area and case["is_steady"] else None
