"""Values, integrals, extremes, fluxes and forces of a source, at the present time or at all."""

import math
from typing import Any

from . import caveats, conditions, events, results
from .naming import Arrays, Field
from .numbers import mean_over_time, shortened, with_zeros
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
}


def flat(value: Any) -> list[Any]:
    return (
        [number for part in value for number in flat(part)]
        if hasattr(value, "__len__") and not isinstance(value, (str, dict))
        else [value]
    )


def numbers_of(name: str, given: Any) -> list[float]:
    if given is None:
        return []
    count, form, members = FORMS[name]
    numbers = flat([given[key] for key in members if key in given] if isinstance(given, dict) else given)
    if len(numbers) != count or not all(hasattr(number, "__float__") and math.isfinite(number) for number in numbers):
        raise ValueError(f"'{name}' must be {form}, not {str(given)[:80]}")
    return [float(number) for number in numbers]


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


class Measurement:
    """One question, checked and put in the terms of `analysis`."""

    def __init__(self, source: Source, array: Any, params: Answer) -> None:
        self.source, self.params, self.arrays = source, params, Arrays(source.information)
        self.place = place = {name: numbers_of(name, params[name]) for name in FORMS}
        self.is_probe = bool(place["point"] or place["line"])
        self.is_single = isinstance(array, str) or len(array or []) == 1
        self.names = [array] if isinstance(array, str) else list(array or [])
        self.check()
        everything = self.arrays.components["points"] | self.arrays.components["cells"]
        self.names = self.names or [name for name in everything if not name.startswith("vtk")][:MOST_ARRAYS]
        self.fields = {name: self.arrays.field(name, ON_MESH, params["component"]) for name in self.names}
        for field in self.fields.values():  # Where a flow turns, interpolating the speed would overrate it.
            field["is_reduced_last"] = field["is_reduced"] and field["scalar"] == "magnitude"
        for key in ("weight", "shear"):
            if params[key]:
                self.fields[f"#{key}"] = self.arrays.field(params[key], ON_MESH)
        self.check_fields()
        self.is_openfoam = caveats.is_from_openfoam(source)
        self.other = None if params["minus"] is None else Source(params["minus"])
        self.hints = caveats.about_reading(source)
        self.basis: list[str] = []
        self.settings: Answer = place | {"samples": params["samples"], "crossing": params["crossing"]}
        bounds = source.information.GetBounds()
        self.settings |= {
            "about": (place["about"] or [0, 0, 0]) if params["force"] else [],
            "conditions": [self.condition(*one) for one in conditions.parse(params["where"])]
            if params["where"]
            else [],
            "tolerance": math.dist(bounds[::2], bounds[1::2]) * params["tolerance"],
            # OpenFOAM winds its patches away from the fluid. A slice of one has no winding to go by.
            "winding": -1 if self.is_openfoam and params["force"] and self.is_unchanged_surface() else 0,
        }

    def is_unchanged_surface(self) -> bool:
        return not any(
            proxy.GetProperty(name)
            for proxy in self.source.upstream()
            for name in ("CutFunction", "Transform", "FeatureEdges", "ContourValues", "CopyInput")
        )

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
        require(2 <= params["samples"] <= 10_000, "'samples' must be from 2 to 10000")
        require(params["force"] or not (params["shear"] or place["about"]), "'shear' and 'about' go with force=true")
        require(
            not params["force"] or (self.is_single and not place["plane"]),
            "'force' takes one array, the pressure, and no plane",
        )
        require(
            self.source.information.GetNumberOfCells(),
            "this source has no cells to measure in; for points or a table, ask for an array's statistics",
        )

    def check_fields(self) -> None:
        def is_scalar(field: Field) -> bool:
            return bool(field["is_reduced"] or len(field["columns"]) == 1)

        require("#weight" not in self.fields or is_scalar(self.fields["#weight"]), "'weight' must be a scalar array")
        require(
            "#shear" not in self.fields or self.fields["#shear"]["is_vector"],
            "'shear' must be a vector array; for scalars such as tau_X and tau_Y, give 'tau'",
        )
        require(
            not self.params["force"] or is_scalar(self.fields[self.names[0]]),
            "for a force, the array must be a pressure",
        )

    def condition(self, name: str, operator: str, value: float) -> tuple[str | int, str, float]:
        axis = name.lower().removeprefix("coords")
        if axis in ("x", "y", "z") and not any(name in arrays for arrays in self.arrays.components.values()):
            return "xyz".index(axis), operator, value
        name = name[4:-1] if name.startswith("mag(") else name
        self.fields[f"#where {name}"] = self.arrays.field(name, ON_MESH, is_reduced=True)
        return f"#where {name}", operator, value

    def subtracted_arrays(self) -> dict[str, int]:
        if not self.other:
            return {}
        self.other.go_to(self.source.time)
        theirs = Arrays(self.other.information)
        wanted = {
            name: self.fields[key]["association"] for key in self.names for name, _ in self.fields[key]["columns"]
        }
        for name in wanted:
            require(
                any(name in theirs.components[group] for group in ON_MESH),
                f"{self.other.name} has no array '{name}' to subtract",
            )
        ours, its = self.source.present(), self.other.present()
        if ours is not None and its is not None and not math.isclose(ours, its, rel_tol=1e-6):
            self.hint(
                f"{self.other.name} has no step at the time {ours:g}, so its time {its:g} is subtracted.", "has no step"
            )
        return wanted

    def hint(self, text: str, kind: str = "") -> None:
        """Of the hints of one kind, as for several times, only the first is kept."""
        if not any((kind or text) in other for other in self.hints):
            self.hints.append(text)

    def ask(self) -> Answer:
        others, minus = [self.other] if self.other else [], self.subtracted_arrays()
        if self.source.is_empty():
            return self.flattened(
                {
                    "arrays": {
                        name: {"value": None} if self.place["point"] else {"integral": None, "mean": None}
                        for name in self.names
                    }
                }
            )
        found = self.source.ask(
            "measure",
            *others,
            fields=self.fields,
            place=self.settings,
            is_geographic=self.source.is_geographic(),
            minus=minus,
        )
        answer = {key: found[key] for key in ("length", "distances", "unmatched", "arrays") if key in found}
        if not self.is_probe:
            sizes = [result.pop("size") for result in found["arrays"].values()]
            answer |= {found["measure"]: max(sizes)} if any(sizes) else {}
        for result in found["arrays"].values():
            answer |= {"mean_normal": result.pop("mean_normal")} if "mean_normal" in result else {}
            self.add_up_forces(result)
        if orientation := found.get("orientation"):
            # A box can open a closed surface. An extruded 2D body is open, though its normals cancel.
            orientation["has_net_area"] = any(abs(part) > 1e-5 for part in answer.get("mean_normal", []))
            orientation["is_open"] = bool(orientation["open_parts"] or orientation["has_net_area"])
            answer["closed"] = not orientation["is_open"]
        self.note_doubts(found, answer)
        self.basis = self.basis or self.describe_basis(found)
        return self.flattened(answer)

    def flattened(self, answer: Answer) -> Answer:
        return dict(answer.pop("arrays")[self.names[0]]) | answer if self.is_single else answer

    def add_up_forces(self, result: Answer) -> None:
        for kind in ("force", "moment") if "pressure_force" in result else ():
            pressure, shear = result.pop(f"pressure_{kind}"), result.pop(f"shear_{kind}", None)
            if shear and self.is_foam_shear():
                shear = [-part for part in shear]
            noise = 1e-11 * math.hypot(*pressure)
            pressure = [part if abs(part) > noise else 0.0 for part in pressure]
            result[kind] = [a + b for a, b in zip(pressure, shear or [0, 0, 0])]
            result |= {f"pressure_{kind}": pressure, f"shear_{kind}": shear} if shear else {}

    def is_foam_shear(self) -> bool:
        return self.is_openfoam and str(self.params["shear"]).startswith("wallShearStress")

    def note_doubts(self, found: Answer, answer: Answer) -> None:
        if found.get("unmatched"):
            self.hint(
                f"{found['unmatched']} of {found['compared']} points or cells lie outside the other mesh, and are "
                "left out with the cells around them.",
                "outside the other mesh",
            )
        for name, result in found["arrays"].items():
            for key in (key for key in result if key.endswith("_without_values") and not found.get("unmatched")):
                size = key.partition("_")[0]
                why = "is NaN or outside the data" if self.is_probe else "is NaN or missing"
                self.hint(
                    f"{name} {why} in {result[key] / answer[size]:.1%} of the {size}, which is left out.",
                    f"{name} {why}",
                )
            for text in caveats.about_runaway(name, found.get("runaways", {}).get(name, [])):
                self.hint(text, f"{name} reaches")
        texts = caveats.about_cells(found.get("counts", {}))
        if not self.place["plane"] and "counts" in found:
            texts += caveats.about_region(found["counts"])
        if "orientation" in found:
            texts += caveats.about_surface(found["orientation"], self.params["force"])
        if self.params["force"]:
            texts += caveats.about_force(self.params, self.names[0], found, self.is_openfoam)
        for text in texts:
            self.hint(text, text[:20])

    def describe_components(self, is_integral: bool) -> list[str]:
        """The mean of a magnitude is not the magnitude of the mean, and the same holds for interpolation."""
        field = self.fields[self.names[0]] if self.is_single else None
        if not field or len(field["columns"]) == 1 or isinstance(kind := field["scalar"], int):
            return []
        if field["is_reduced"]:
            is_taken_first = field["group"] == "points" and not field["is_reduced_last"]
            return [f"The {kind} is taken at the mesh's points, and then interpolated."] * is_taken_first
        return [f"mean and integral are by component; component='{kind}' gives those of the {kind}."] * is_integral

    def describe_basis(self, found: Answer) -> list[str]:
        kinds = " and ".join(dict.fromkeys(self.fields[name]["group"][:-1] for name in self.names))
        counts = found.get("counts")
        cut = (
            f", {counts['cut_cells']} of them cut" if counts and counts["cut_cells"] and not self.place["plane"] else ""
        )
        where = (
            f"in {counts['cells']} cells{cut}"
            if counts
            else "at 2001 places along the line"
            if self.place["line"]
            else "at the point"
        )
        texts = [f"{kinds.capitalize()} data {where}.", *self.describe_components(bool(counts))]
        if self.is_probe and "cell" in kinds:
            texts.append(
                "On a face between two cells, it has the value of either. For values that are interpolated, measure "
                "CellDatatoPointData(source)."
            )
        if counts and counts["curved"]:
            texts.append(
                "Higher-order cells are integrated as such; their extremes and cuts are taken on a finer lattice."
            )
        if self.source.is_geographic() and counts:
            texts.append(
                "Places are in degrees. Sizes are in metres on a sphere of 6371 km, times the levels' own unit."
            )
        elif self.source.is_geographic() and self.place["line"]:
            texts.append("Its length, its distances and the integral along it are in degrees.")
        if self.other:
            texts.append(f"{self.other.name} is interpolated onto this mesh, and subtracted.")
            if any(f"#where {name}" in self.fields for name in self.names):
                texts.append("`where` tests the difference.")
        if self.params["force"]:
            texts.append(caveats.side_of_fluid(found, self.settings["winding"] != 0))
            texts.append(f"The moment is about {self.settings['about']}.")
            texts += ["It is for a unit of depth."] * (found["measure"] == "length")
            texts += ["wallShearStress acts on the fluid, so it is reversed."] * self.is_foam_shear()
            texts += ["A kinematic pressure needs multiplying by the density."] * (not self.params["weight"])
        elif "orientation" in found:
            is_open = found["orientation"]["open_parts"]
            texts.append(
                "The surface is open, so the flux is along its winding." if is_open else "The flux is outwards."
            )
        return texts

    def labels_of(self, name: str) -> Answer:
        field, labels = self.fields[name], {}
        if len(field["columns"]) > 1:
            is_index = isinstance(field["scalar"], int)
            labels["component"] = field["names"][field["scalar"]] if is_index else field["scalar"]
        if name in self.arrays.has_own_names and not field["is_reduced"]:
            labels["components"] = field["names"]
        return labels | ({"array_unit": unit} if (unit := self.source.labels.get(f"{name}_units")) else {})

    def answer(self) -> Answer:
        answer = self.ask() | self.source.stamp(self.source.present())
        parts = {self.names[0]: answer} if self.is_single else answer["arrays"]
        if parts and all(part.get("value") is None and part.get("mean") is None for part in parts.values()):
            bounds = shortened(self.source.information.GetBounds())
            answer["note"] = (
                "No cell with values is in that region."
                if self.params["where"]
                else f"That is outside the data, or has no values. The bounds are {bounds}."
            )
        for name, part in parts.items():
            part |= self.labels_of(name)
        if self.params["over_time"]:
            steps = [
                {key: value for key, value in step.items() if key != "distances"}
                for step in self.source.at_all_times(self.ask)
            ]
            mean = mean_over_time([step["time"] for step in steps], steps if self.is_probe else with_zeros(steps))
            answer |= {"over_time": steps, "time_mean": mean}
            self.basis.append("time_mean weighs each step by the time around it.")
        return dict(shortened(answer, 10)) | {
            "source": self.source.name,
            "basis": " ".join(self.basis),
            "hints": self.hints,
        }


def measure(
    source: Any = None,
    array: str | list[str] | None = None,
    *,
    component: int | str | None = None,
    point: Any = None,
    line: Any = None,
    plane: Any = None,
    box: Any = None,
    where: str | None = None,
    weight: str | None = None,
    minus: Any = None,
    crossing: float | None = None,
    force: bool = False,
    shear: str | None = None,
    about: Any = None,
    samples: int = 21,
    time: float | None = None,
    over_time: bool = False,
    tolerance: float = 1e-7,
    name: str | None = None,
    quantity: str | None = None,
    unit: str | None = None,
) -> Answer:
    """Measures an array: its integral, mean, RMS and extremes, a vector's flux, or the force of a pressure.

    >>> post.measure(Wavelet(), "RTData", box=[0, 5, 0, 4, 0, 2.5])["volume"]
    50.0

    It measures all of the source, unless a `point`, a `line` (two points) or a `plane` (an origin and a normal) is
    given. `box` and `where`, such as "T > 300 and x < 2", cut the cells. The answer's `basis` says what it rests on,
    and its `hints` say what is doubtful.

    component: an index, a name, or for a tensor "von_mises", "max_principal", "mid_principal" or "min_principal".
    weight: a scalar array such as a density, for a weighted mean and a mass flux.
    minus: another source, whose array of the same name is subtracted. Its mesh may differ.
    crossing: a value. The answer has the points at which the array crosses it along the line.
    force: the array is a pressure on a wall, such as for lift and drag. `shear` names the wall shear stress, and the
        moment is taken `about` a point.
    time: the time to measure at. The scene's time does not move.
    over_time: adds the answer for each time, and their `time_mean`.
    tolerance: how far off the mesh a point may be, as a share of the mesh's size.
    name: makes it a result, in this `unit`. Its value is the answer's field `quantity`, such as "max", or else
        the force, the crossings, the value at the point, the flux, or all of the mean, integral and extremes.
    """
    params = dict(locals())
    with Source(source).with_data(over_time, time) as data:
        measurement = Measurement(data, array, params)
        try:
            answer = measurement.answer()
        finally:
            if measurement.other:
                measurement.other.go_to(data.now)
    sources = [one for one in (data, measurement.other) if one]
    events.data_used([one.proxy for one in sources[1:]])
    events.answered(answer)
    if name is not None:
        defaults = (measure.__kwdefaults__ or {}) | {"minus": minus, "source": source, "array": None}
        question = {key: results.plain(value) for key, value in params.items() if value is not defaults[key]}
        value = results.main_value_of(answer.get("time_mean", answer), quantity)
        can_be_asked_again = not any(one.port for one in sources)
        results.publish(name, value, unit, question if can_be_asked_again else {}, [one.proxy for one in sources])
    return answer
