"""Compares an answer with the solver's own, and says whether the run behind it can be trusted."""

import math
from typing import Any

from . import units
from .caveats import Caveat, caveat
from .conventions import COEFFICIENTS
from .flows import scaled
from .numbers import shortened
from .question import Question
from .source import Source
from .where_data_is import consult
from .wording import listed

Answer = dict[str, Any]
# Two values differ if they do so by this share of the solver's, beyond what rounding the data to float32 explains.
REAL_DIFFERENCE, OF_AN_ESTIMATE, ROUNDING = 2e-3, 5e-2, 2e-5


def size_of(value: Any) -> float:
    return math.hypot(*value) if isinstance(value, list) else math.fabs(value)


def distance(a: Any, b: Any) -> float:
    return math.dist(a, b) if isinstance(a, list) else math.fabs(a - b)


def time_of(source: Source) -> float | None:
    return source.present() if source.times else source.case.get("time")


def about_run(source: Source, movement: str = "", is_at_one_time: bool = True) -> list[Caveat]:
    """`movement` says how much the measured quantity still changes."""
    case, time, found = source.case, time_of(source), []
    if case.get("run") == "diverged":
        found.append(caveat("diverged", f"The run has diverged: {case['why']}."))
    reached: float = case.get("reached_time") or case.get("last_time") or 0
    is_initial = is_at_one_time and time == 0 and case.get("family") == "openfoam"
    if is_initial:
        later = f"The last is {case['last_time']:g}." if case.get("last_time") else "No later one is written."
        found.append(caveat("initial_condition", f"The time 0 is the initial condition, and no result. {later}"))
    elif case.get("run") == "not_converged":
        found.append(caveat("not_converged", f"The run has not converged: {case['why']}. {movement}".strip()))
    elif is_at_one_time and case.get("is_steady") and time is not None and time < reached * (1 - 1e-6):
        text = f"This is iteration {time:g} of a steady run that went on to {reached:g}. {movement}"
        found.append(caveat("not_converged", text.strip()))
    if case.get("is_dimensional") is False:
        text = "SU2 wrote this run divided by reference values, or not in SI, so its numbers are not in N, Pa or m/s."
        found.append(caveat("not_dimensional", text))
    if case.get("unfinished") and (time == case["last_time"] or not is_at_one_time):
        found.append(
            caveat("unfinished_time", f"The last time is still being written, or was cut off: {case['unfinished']}.")
        )
    return found


def is_unsettled(source: Source) -> bool:
    return any(one["code"] == "not_converged" for one in about_run(source))


def movement_in_words(quantity: str, value: Any, change: float, first: float, last: float) -> str:
    """A share alone would make any change of a temperature in kelvin look small."""
    amount = f"{change:.2g}" + (f" ({100 * change / size_of(value):.2g}%)" if size_of(value) else "")
    return f"Its {quantity.replace('_', ' ')} changed by {amount} between the iterations {first:g} and {last:g}."


def about_rounding(source: Source, answer: Answer) -> list[Caveat]:
    """The reader holds fields as float32, in which a small force on top of an absolute pressure is lost."""
    level = max(abs(answer.get(key) or 0) for key in ("min", "max"))
    noise = 6e-8 * level * answer.get("area", 0)
    if source.case.get("family") != "openfoam" or not answer.get("force") or noise < 1e-3 * size_of(answer["force"]):
        return []
    text = f"ParaView rounds the pressure of {level:.3g} to 7 digits, which can change this force by up to {noise:.1g}."
    return [caveat("rounded", text)] * (answer["max"] - answer["min"] < 1e-2 * level)


def about_share(question: Question, answer: Answer) -> list[Caveat]:
    """What part of the real thing a wedge, a half model or a 2D slab is."""
    types = question.source.case.get("parts", {})
    is_on_walls = any(name in question.source.case.get("wall_fields", {}) for name in question.names)
    is_amount = is_on_walls or any(key in answer for key in ("force", "flux", "mass_flow"))
    texts = []
    if "wedge" in types.values() and not question.axis and not question.is_probe:
        if wedge := question.source.ask("wedge"):
            share = f"The model is a sector of {wedge['angle']:.4g}°: the whole has {360 / wedge['angle']:.4g} times"
            texts.append(f"{share} its flows, sizes and axial forces, which axis='{wedge['axis']}' gives.")
    if is_amount and (mirrors := [name for name, kind in types.items() if kind in ("symmetryPlane", "symmetry")]):
        share = "half of the whole, if that mirrors it" if len(mirrors) == 1 else "for the modelled part alone"
        texts.append(f"The model ends at a symmetry plane ({listed(mirrors)}), so this is {share}.")
    if is_amount and "empty" in types.values() and "wedge" not in types.values():
        if depth := question.source.ask("depth_of_slab"):
            texts.append(f"The model is a 2D slab, so this is for its depth of {depth:.6g}.")
    return [caveat("share", " ".join(texts))] * bool(texts)


class Comparison:
    """Of the answer about one array, at one time."""

    def __init__(self, question: Question, answer: Answer) -> None:
        self.question, self.answer, self.source, self.case = question, answer, question.source, question.source.case
        self.name, self.params, self.place = question.names[0], question.params, question.part
        self.field = question.fields[self.name]
        self.is_force = bool(self.params["force"])
        self.theirs: Answer = {}
        self.quantity = ""

    def is_comparable(self) -> bool:
        is_cut = any(self.params[key] is not None for key in ("line", "plane", "box", "where"))
        is_own = self.name not in self.question.conventions.computed and not self.field["is_reduced"]
        if is_cut or self.question.axis or not (is_own and self.place.is_whole and self.case.get("folder")):
            return False
        if self.case["family"] == "su2":
            is_monitored = bool(self.place.patches) and set(self.place.patches) == set(self.case.get("monitored", []))
            return self.is_force and is_monitored and self.name in ("Pressure", COEFFICIENTS[0])
        return not self.is_force or (self.name == "p" and not self.params["weight"])

    def force_per_coefficient(self, reference: Answer) -> float:
        """In the answer's own unit."""
        is_kinematic = self.field["dimensions"] == units.KINEMATIC_PRESSURE
        density = 1 if is_kinematic else self.field.get("scale", reference["rhoInf"])
        return float(0.5 * density * reference["magUInf"] ** 2 * reference["Aref"])

    def coefficients(self) -> Answer:
        """By the case's own reference values."""
        force, settings = self.answer["force"], self.case.get("settings", {})
        if self.case["family"] == "su2":
            angle, up = math.radians(settings.get("AOA", 0)), 1 if "length" in self.answer else 2
            along = {"CD": (math.cos(angle), math.sin(angle)), "CL": (-math.sin(angle), math.cos(angle))}
            unit = self.su2_pressure() * settings.get("REF_AREA", 1) * (not settings.get("SIDESLIP_ANGLE"))
            return {key: (x * force[0] + y * force[up]) / unit for key, (x, y) in along.items() if unit}
        own = next((one for one in self.case["coefficients"] if one["parts"] == sorted(self.place.patches)), None)
        axes = {"Cd": own["dragDir"], "Cl": own["liftDir"]} if own else {}
        return {
            key: sum(a * b for a, b in zip(force, axis)) / size_of(axis) / self.force_per_coefficient(own or {})
            for key, axis in axes.items()
        }

    def su2_pressure(self) -> float:
        return 1 if self.name in COEFFICIENTS else self.question.conventions.dynamic_pressure or 0

    def factor(self) -> float:
        """Puts the solver's value into the answer's unit."""
        if self.case["family"] == "su2":
            return self.su2_pressure()
        if not self.is_force:
            return float(self.field.get("scale", 1))
        is_kinematic = self.field["dimensions"] == units.KINEMATIC_PRESSURE
        return 1 / (self.theirs["density"] or 1) if is_kinematic else 1

    def look_up(self) -> None:
        weight = "flux" if self.question.is_weighted_by_flux else self.params["weight"]
        asked = {
            "parts": self.place.volumes or self.place.patches,
            "array": self.name,
            "weight": weight,
            "is_force": self.is_force,
            "is_flow": self.name == "U" and weight in (None, "rho"),
            "point": self.question.place["point"],
            "scheme": "cellPoint" if self.place.is_between_cells else "cell",
        }
        time = time_of(self.source) if self.case["family"] == "openfoam" else None
        self.theirs = consult("solver_value", case=self.case, question=asked, time=time) or {}
        self.quantity = self.theirs.get("quantity", "")
        if self.quantity == "flow":
            # Some solvers do not write phi. With a pressure in Pa, it is then a mass flux.
            dimensions = [tuple(self.case["dimensions"].get(name, ())) for name in ("phi", "p")]
            is_mass = dimensions[0] == units.MASS_FLOW or dimensions == [(), units.PRESSURE]
            self.quantity = "flux" if is_mass == bool(weight) else "mass_flow" if is_mass else ""
        if self.answer.get(self.quantity) is None or not self.factor():
            self.theirs = {}

    def differs(self, ours: Any, theirs: Any) -> bool:
        level = max(abs(self.answer.get(key) or 0) for key in ("min", "max"))
        size = self.answer.get("area") or self.answer.get("volume") or self.answer.get("length") or 0
        noise = ROUNDING * level * (1 if self.quantity in ("mean", "min", "max", "value") else size)
        is_estimate = (
            self.question.settings["viscosity"] or self.place.is_between_cells or self.question.shear in COEFFICIENTS
        )
        return (
            not distance(ours, theirs) <= (OF_AN_ESTIMATE if is_estimate else REAL_DIFFERENCE) * size_of(theirs) + noise
        )

    def disagreement(self, ours: Any, theirs: Any) -> tuple[str, str]:
        """Gives the caveat's code, and the likely cause."""
        pressure = self.theirs.get("pressure") and scaled(self.theirs["pressure"], self.factor())
        density, its_density = self.question.conventions.density, self.theirs.get("density")
        if self.is_force and density and its_density and density != its_density:
            at_its_density = scaled(ours, its_density / density)
            text = f"The solver took the density {its_density:g}, and this answer {density:g}."
            if not self.differs(at_its_density, theirs):
                # A case that takes 1 only leaves the density to the reader. Any other value contradicts the caller.
                return "other_density" if its_density == 1 else "solver_disagrees", text
            ours = at_its_density
        if self.params["shear"] is False and pressure and not self.differs(ours, pressure):
            return "pressure_alone", "That has the friction too, and its pressure's part agrees."
        return "solver_disagrees", self.likely_cause(ours, theirs, pressure)

    def likely_cause(self, ours: Any, theirs: Any, pressure: Any) -> str:
        if self.is_force and not self.params["shear"] and not (pressure and self.differs(ours, pressure)):
            return "This is the pressure's part alone, and the solver's has the friction too; shear=True adds it."
        if pressure and self.params["shear"] and not self.differs(self.answer.get("pressure_force", ours), pressure):
            return "The pressure's parts agree, and the solver has computed the friction in another way."
        if self.theirs.get("area", 1) != 1 and not self.differs(scaled(ours, self.theirs["area"]), theirs):
            return f"They differ by the reference area {self.theirs['area']:g}."
        return "The fields and that table may be of different runs."

    def trend(self) -> list[tuple[float, float]]:
        """Gives the size of the solver's value by time, in the answer's unit."""
        pairs = zip(*self.theirs.get("trend", ()))
        return [(time, size) for time, value in pairs if math.isfinite(size := size_of(value) * abs(self.factor()))]

    def run(self) -> tuple[Answer, list[Caveat], str]:
        """Gives the answer's further fields, its doubts, and how much the quantity still moves."""
        if not self.is_comparable():
            return {}, [], ""
        self.look_up()
        is_whole_force = self.is_force and self.params["shear"] and self.answer.get("force")
        fields: Answer = {"coefficients": found} if is_whole_force and (found := self.coefficients()) else {}
        if not self.theirs:
            return fields, [], ""
        ours, theirs = self.answer[self.quantity], scaled(self.theirs["value"], self.factor())
        quantity, file, doubts = self.quantity.replace("_", " "), self.theirs["file"], []
        if self.differs(ours, theirs):
            code, cause = self.disagreement(ours, theirs)
            doubts.append(caveat(code, f"The solver's own {quantity} is {shortened(theirs, 6)} ({file}). {cause}"))
            theirs = scaled(theirs, self.question.conventions.density or 1) if code == "other_density" else theirs
        share = distance(ours, theirs) / size_of(theirs) if size_of(theirs) else None
        own = {"quantity": self.quantity, "value": theirs, "file": file}
        fields["solver_value"] = own | {"relative_difference": share and float(f"{share:.2g}")}
        change, times = self.theirs["movement"], self.theirs["trend"][0]
        if change is None:
            return fields, doubts, ""
        change *= size_of(theirs) / (size_of(self.theirs["value"]) or 1) or 1  # In the answer's unit.
        return fields, doubts, movement_in_words(self.quantity, theirs, change, self.theirs["since"], times[-1])
