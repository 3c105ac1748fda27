"""Checks the parameters of `measure`, and puts them in the terms of `analysis`."""

import math
from typing import Any

from . import conditions, reader_checks
from .conventions import ESTIMATED_SHEAR, Conventions
from .errors import require
from .naming import Arrays, Field, groups_for
from .places import Place
from .source import Source

Answer = dict[str, Any]
ON_MESH = ["points", "cells"]
MOST_ARRAYS = 24
# By parameter: how many numbers it has, how to say that, and the members that it may have as a dictionary.
FORMS: dict[str, tuple[int, str, list[str]]] = {
    "point": (3, "[x, y, z]", []),
    "about": (3, "[x, y, z]", []),
    "box": (6, "[x0, x1, y0, y1, z0, z1]", []),
    "line": (6, "two points", ["point1", "from", "start", "point2", "to", "end"]),
    "plane": (6, "an origin and a normal", ["origin", "normal"]),
    "between": (2, "two times", []),
}


def flat(value: Any) -> list[Any]:
    is_list = hasattr(value, "__len__") and not isinstance(value, (str, dict))
    return [number for part in value for number in flat(part)] if is_list else [value]


def numbers_of(name: str, given: Any) -> list[float]:
    if given is None:
        return []
    count, form, members = FORMS[name]
    numbers = flat([given[key] for key in members if key in given] if isinstance(given, dict) else given)
    are_numbers = all(hasattr(number, "__float__") and math.isfinite(number) for number in numbers)
    require(len(numbers) == count and are_numbers, f"'{name}' must be {form}, not {str(given)[:80]}")
    return [float(number) for number in numbers]


def is_scalar(field: Field) -> bool:
    return bool(field["is_reduced"] or len(field["columns"]) == 1)


class Question:
    def __init__(self, source: Source, params: Answer, part: Place, viscosity: Answer | None) -> None:
        self.source, self.params, self.arrays = source, params, Arrays(source, params["order"], params["tensor"])
        self.part, self.conventions = part, Conventions(source, self.arrays, params)
        self.is_weighted_by_flux = params["weight"] == "flux" and not self.conventions.has("flux")
        self.place = place = {name: numbers_of(name, params[name]) for name in FORMS}
        self.is_probe = bool(place["point"] or place["line"])
        array, groups = params["array"], groups_for(params["association"], ON_MESH)
        self.is_single = isinstance(array, str) or len(array or []) == 1
        self.check()
        everything = dict.fromkeys(name for group in groups for name in self.arrays.components[group])
        self.names = [array] if isinstance(array, str) else list(array or [])
        self.names = self.names or [name for name in everything if not name.startswith("vtk")][:MOST_ARRAYS]
        self.fields = {name: self.arrays.measured(name, groups, params["component"]) for name in self.names}
        for field in self.fields.values():  # Where a flow turns, interpolating the speed would overrate it.
            field["is_reduced_last"] = field["is_reduced"] and field["scalar"] == "magnitude"
        self.shear: str = (
            ESTIMATED_SHEAR
            if viscosity
            else self.conventions.saved_shear()
            if params["shear"] is True
            else params["shear"] or ""
        )
        self.add_companions()
        self.check_fields()
        self.apply_conventions()
        self.is_openfoam = reader_checks.is_from_openfoam(source) or bool(source.case.get("is_converted"))
        self.axis = (
            None if params["axis"] == "none" else params["axis"] or source.facts.get("axis") or source.case.get("axis")
        )
        bounds = source.information.GetBounds()
        alternatives = conditions.parse(params["where"]) if params["where"] else [[]]
        self.settings: Answer = place | {
            "samples": params["samples"],
            "crossing": params["crossing"],
            "about": (place["about"] or [0, 0, 0]) if params["force"] else [],
            "alternatives": [[self.condition(*one) for one in comparisons] for comparisons in alternatives],
            "tolerance": math.dist(bounds[::2], bounds[1::2]) * params["tolerance"],
            "axis": "xyz".index(self.axis) if self.axis else None,
            # OpenFOAM winds its patches away from the fluid. A slice of one has no winding to go by.
            "winding": -1 if self.is_openfoam and params["force"] and self.is_unchanged_surface() else 0,
            "has_patches": self.is_openfoam,
            "is_plane_flow": bool(source.case.get("is_plane_flow")) and bounds[4] == bounds[5],
            "viscosity": viscosity,
        }

    def add_companions(self) -> None:
        for name, field in self.fields.items():
            field |= {
                "dimensions": self.conventions.dimensions_of(name),
                "is_between_cells": self.part.is_between_cells,
            }
        if self.is_weighted_by_flux:
            self.fields["#weight"] = self.conventions.carrier(ON_MESH)
        elif self.params["weight"]:
            self.fields["#weight"] = self.companion(self.params["weight"])
        if self.shear == ESTIMATED_SHEAR:
            self.fields["#shear"] = self.companion("U") | {"columns": [(ESTIMATED_SHEAR, axis) for axis in range(3)]}
            self.fields["#shear"]["dimensions"] = self.conventions.dimensions_of(ESTIMATED_SHEAR)
        elif self.shear:
            self.fields["#shear"] = self.companion(self.shear)

    def apply_conventions(self) -> None:
        if self.params["force"]:
            name = self.names[0]
            self.conventions.prepare_force(name, self.fields[name], self.shear, self.fields.get("#shear"))
        for name in () if self.params["force"] else self.names:
            self.conventions.convert(name, self.fields[name], self.params["density"])

    def companion(self, name: str, is_reduced: bool = False) -> Field:
        """A field that weighs or bounds the measured one. It is taken where that one is, if it is there too."""
        own = next((self.fields[first]["group"] for first in self.names), "points")
        field = self.arrays.field(
            name, [own] if name in self.arrays.components[own] else ON_MESH, is_reduced=is_reduced
        )
        return field | {"dimensions": self.conventions.dimensions_of(name)}

    def is_unchanged_surface(self) -> bool:
        changers = ("CutFunction", "Transform", "FeatureEdges", "ContourValues", "CopyInput")
        return not any(proxy.GetProperty(name) for proxy in self.source.upstream() for name in changers)

    def check(self) -> None:
        place, params = self.place, self.params
        require(
            sum(bool(place[name]) for name in ("point", "line", "plane")) <= 1,
            "give only one of point, pixel, line and plane",
        )
        require(not place["plane"] or any(place["plane"][3:]), "the normal of 'plane' must not be zero")
        require(
            all(low <= high for low, high in zip(place["box"][::2], place["box"][1::2])),
            "'box' must be [x0, x1, y0, y1, z0, z1], each with its lower end first",
        )
        for name in ("weight", "box", "where", "force") if self.is_probe else ():
            require(
                not (place["box"] if name == "box" else params[name]), f"'{name}' does not go with a point or a line"
            )
        require(params["crossing"] is None or place["line"], "'crossing' needs a 'line'")
        require(isinstance(params["weight"] or "", str), "'weight' names an array; give a number as `density`")
        require(not (self.is_weighted_by_flux and params["force"]), "weight='flux' does not go with a force")
        density = params["density"]
        is_number = hasattr(density, "__float__") and not isinstance(density, bool) and 0 < density < math.inf
        require(density is None or is_number, f"'density' must be a number above 0, not {density!r}")
        require(2 <= params["samples"] <= 10_000, "'samples' must be from 2 to 10000")
        require(params["axis"] in (None, "x", "y", "z", "none"), "'axis' must be x, y, z or none")
        require(params["force"] or not (params["shear"] or place["about"]), "'shear' and 'about' go with force=true")
        require(
            not params["force"] or (self.is_single and not place["plane"]),
            "'force' takes one array, the pressure, and no plane",
        )
        require(
            self.source.information.GetNumberOfPoints() + self.source.information.GetNumberOfCells(),
            "this source has no cells to measure in; for a table, ask for an array's statistics",
        )

    def check_fields(self) -> None:
        fields = self.fields
        is_weight_fit = "#weight" not in fields or self.is_weighted_by_flux or is_scalar(fields["#weight"])
        require(is_weight_fit, "'weight' must be a scalar array, or 'flux'")
        require(
            "#shear" not in fields or fields["#shear"]["is_vector"],
            "'shear' must be a vector array; for scalars such as tau_X and tau_Y, give 'tau'",
        )
        require(
            not self.params["force"] or is_scalar(fields[self.names[0]]), "for a force, the array must be a pressure"
        )

    def condition(self, name: str, operator: str, value: float) -> tuple[str | int, str, float]:
        axis = name.lower().removeprefix("coords")
        if axis in ("x", "y", "z") and not any(name in arrays for arrays in self.arrays.components.values()):
            return "xyz".index(axis), operator, value
        name = name[4:-1] if name.startswith("mag(") else name
        scale = self.fields.get(name, {}).get("scale", 1)  # A limit is in the unit of the answer.
        self.fields[f"#where {name}"] = self.companion(name, is_reduced=True) | {"scale": scale}
        return f"#where {name}", operator, value
