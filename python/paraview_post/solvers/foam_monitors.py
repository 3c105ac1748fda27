"""Finds the function object of an OpenFOAM case that has answered the same question."""

import pathlib
import re
from typing import Any

import numpy

from . import foam_histories
from .foam_dictionary import matches, quantity_in, words_in
from .foam_histories import History, numbers_in

Answer = dict[str, Any]
# By quantity and weight, the operations of surfaceFieldValue and volFieldValue.
OPERATIONS = {
    ("mean", None): ("areaAverage", "volAverage"),
    ("integral", None): ("areaIntegrate", "volIntegrate"),
    ("mean", "flux"): ("weightedAverage",),
    ("integral", "flux"): ("weightedSum",),
    ("max", None): ("max",),
    ("min", None): ("min",),
}


def patches_named(function: Answer, case: Answer, region: str) -> set[str]:
    patterns = words_in(
        function.get("patches") or function.get("names") or function.get("name") or function.get("patch")
    )
    return {
        part
        for part, groups in case["groups"].items()
        if part.rpartition("/")[0] == region
        and any(matches(pattern, name) for pattern in patterns for name in [part.rpartition("/")[2], *groups])
    }


def vectors(table: History, stem: str) -> Any:
    return numpy.column_stack([table.columns[f"{stem}_{axis}"] for axis in "xyz"])


def references(function: Answer) -> Answer:
    found = {key: quantity_in(function.get(key)) for key in ("magUInf", "Aref", "rhoInf", "dragDir", "liftDir")}
    return found if all(value is not None for value in found.values()) else {}


def force_in(table: History, function: Answer) -> Answer | None:
    """Its values are in N, at the function's own density."""
    if function.get("pRef") or function.get("porosity") in ("true", "yes", "on") or "coordinateSystem" in function:
        return None
    found = {
        "quantity": "force",
        "density": quantity_in(function.get("rhoInf")) if function.get("rho") == "rhoInf" else None,
    }
    if "total_x" in table.columns:
        return found | {"values": vectors(table, "total"), "pressure": vectors(table, "pressure")}
    if (nested := next((table.columns[key] for key in table.columns if key.startswith("forces(")), None)) is not None:
        return found | {"values": nested[:, :3] + nested[:, 3:6], "pressure": nested[:, :3]}
    if (known := references(function)) and {"Cd", "Cl"} <= table.columns.keys():
        axes = {"Cd": known["dragDir"], "Cl": known["liftDir"], "Cs": numbers_in(table.stated("sideDir"))}
        values = sum(
            numpy.outer(table.columns[key], axis) / numpy.linalg.norm(axis) for key, axis in axes.items() if axis
        )
        return found | {"values": values * 0.5 * known["rhoInf"] * known["magUInf"] ** 2 * known["Aref"]}
    return None


def field_value_in(table: History, function: Answer, question: Answer) -> Answer | None:
    if quantity_in(function.get("scaleFactor")) not in (None, 1) or function.get("postOperation") not in (None, "none"):
        return None
    if question["is_flow"] and "sum(phi)" in table.columns and not table.stated("Weight field"):
        return {"quantity": "flow", "values": table.columns["sum(phi)"]}
    weight = {"phi": "flux", "": None}.get(name := table.stated("Weight field"), name)
    for (quantity, its_weight), operations in OPERATIONS.items():
        for key in (f"{operation}({question['array']})" for operation in operations):
            is_same = its_weight == weight == question["weight"]
            if key in table.columns and is_same and (table.columns[key].ndim == 1 or quantity in ("mean", "integral")):
                return {"quantity": quantity, "values": table.columns[key]}
    return None


def wall_heat_in(table: History, question: Answer, region: str) -> Answer | None:
    """Its table has a row for each patch and time."""
    total = next((table.columns[key] for key in table.columns if key == "integral" or key.startswith("Q")), None)
    rows = [table.columns["patch"] == part.removeprefix(region + "/") for part in question["parts"]]
    if total is None or len({int(some.sum()) for some in rows}) != 1 or not rows[0].any():
        return None
    return {"quantity": "integral", "times": table.times[rows[0]], "values": sum(total[some] for some in rows)}


def probe_in(table: History, function: Answer, question: Answer) -> Answer | None:
    if function.get("interpolationScheme", "cell") != question["scheme"]:
        return None
    for found in filter(None, (re.match(r"Probe (\d+) (\([^)]*\))$", line) for line in table.header)):
        if found[1] in table.columns and numpy.allclose(numbers_in(found[2]), question["point"], rtol=1e-6, atol=1e-12):
            return {"quantity": "value", "values": table.columns[found[1]]}
    return None


def find(case: Answer, functions: dict[str, Answer], question: Answer) -> Answer | None:
    """The table's `times` and `values`, with its `file`, and the `quantity` that they are."""
    folder, parts = pathlib.Path(case["folder"]), set(question["parts"])
    by_name = foam_histories.parts_by_name(folder)
    for name in sorted(by_name, key=lambda name: not name.endswith(("/force", "/forces"))):
        *regions, own_name, kind = name.split("/")
        region, function = "/".join(regions), functions.get(own_name, {})
        named = patches_named(function, case, region)
        is_about_fields = not question["is_force"] and not question["point"]
        if not (
            (question["is_force"] and kind in ("force", "forces", "coefficient", "forceCoeffs") and named == parts)
            or (question["point"] and kind == question["array"])
            or (is_about_fields and kind in ("surfaceFieldValue", "volFieldValue", question["array"]))
        ):
            continue
        table, found = foam_histories.joined(by_name[name]), None
        place = (table.stated("Region type") or table.stated("Region") or table.stated("Selection")).split()
        if question["is_force"]:
            found = force_in(table, function)
        elif question["point"]:
            found = probe_in(table, function, question)
        elif kind == "volFieldValue":
            is_whole = place[:1] == ["all"] and parts == {region or "internalMesh"}
            found = field_value_in(table, function, question) if is_whole else None
        elif kind == "surfaceFieldValue" and place[:1] == ["patch"]:
            is_same = parts == (named or patches_named({"name": place[1:]}, case, region))
            found = field_value_in(table, function, question) if is_same else None
        elif kind == "wallHeatFlux" and "patch" in table.columns and not question["weight"]:
            found = wall_heat_in(table, question, region)
        if found:
            return {"times": table.times, "file": str(table.file.relative_to(folder))} | found
    return None
