"""Values, integrals, extremes, fluxes and forces of a source, at one time or at several."""

import contextlib
import math
from typing import Any, Iterator

from paraview import servermanager

from . import basis, caveats, conventions, doubts, events, evidence, parts, places, reader_checks, results
from . import solver_checks, units
from .caveats import Caveat, caveat
from .errors import require
from .flows import Flows
from .naming import Arrays
from .numbers import SIZES, mean_over_time, shortened, with_zeros
from .quantities import QUANTITIES
from .question import ON_MESH, Question, flat, numbers_of
from .signals import signals_in
from .source import Source
from .wording import counted, listed

Answer = dict[str, Any]


@contextlib.contextmanager
def held_apart(other: Source) -> Iterator[Source]:
    """It answers through a filter that keeps its data, since the measured source may move a reader that they share."""
    keeper = servermanager.ProxyManager().NewProxy("filters", "PassThrough")
    keeper.GetProperty("Input").AddInputConnection(other.proxy, other.port)
    keeper.UpdateVTKObjects()
    other.proxy, other.port = keeper, 0
    try:
        yield other
    finally:
        keeper.GetProperty("Input").RemoveAllProxies()
        other.in_scene.UpdatePipeline(other.now)


class Measurement:
    def __init__(self, question: Question, other: Source | None) -> None:
        self.question, self.source, self.other = question, question.source, other
        self.caveats: list[Caveat] = []
        self.basis: list[str] = []
        self.flows = Flows(question)
        self.size = ""  # Such as "48 faces".
        self.marks: Any = None
        self.movement = ""
        self.trend: list[tuple[float, float]] = []

    def subtracted_arrays(self) -> dict[str, int]:
        if not self.other:
            return {}
        self.other.go_to(self.source.time)
        self.source.go_to(self.source.time)
        fields, theirs = [self.question.fields[key] for key in self.question.names], Arrays(self.other)
        wanted = {name: field["association"] for field in fields for name, _ in field["columns"]}
        for name in wanted:
            is_there = any(name in theirs.components[group] for group in ON_MESH)
            require(is_there, f"{self.other.name} has no array '{name}' to subtract")
        ours, its = self.source.present(), self.other.present()
        # A source that shares the reader is at another time on purpose.
        if (
            ours is not None
            and its is not None
            and not math.isclose(ours, its, rel_tol=1e-6)
            and self.other.reader is not self.source.reader
        ):
            text = f"{self.other.name} has no step at the time {ours:g}, so its time {its:g} is subtracted."
            self.caveats = caveats.merged(self.caveats, [caveat("other_time", text)])
        return wanted

    def ask(self) -> Answer:
        """The answer for the time that the source is at."""
        question = self.question
        found = self.source.ask(
            "measure",
            *filter(None, [self.other]),
            fields=question.fields,
            place=question.settings
            | {"is_first": not self.basis, "is_marked": events.keeps_evidence and not self.basis},
            is_geographic=self.source.is_geographic(),
            minus=self.subtracted_arrays(),
        )
        self.marks = found.get("marks", self.marks)
        if "measure" in found:
            self.flows.improve(found["arrays"], found.get("sector", 0))
        answer = {key: found[key] for key in ("length", "distances", "unmatched", "arrays") if key in found}
        if "measure" in found:  # An array that is only on cells of a lower dimension keeps a size of its own.
            size = max(result.pop(found["measure"], 0) for result in found["arrays"].values())
            answer |= {found["measure"]: size} if size else {}
        for result in found["arrays"].values():
            answer |= {"mean_normal": result.pop("mean_normal")} if "mean_normal" in result else {}
            self.add_up_forces(result)
        for name, result in (
            found["arrays"].items() if question.params["density"] and not question.params["weight"] else ()
        ):
            if "flux" in result and question.fields[name].get("scale", 1) == 1:
                result.setdefault("mass_flow", result["flux"] * question.params["density"])
        if orientation := found.get("orientation"):
            # A box can open a closed surface. An extruded 2D body is open, though its normals cancel.
            orientation["has_net_area"] = any(abs(part) > 1e-5 for part in answer.get("mean_normal", []))
            orientation["is_open"] = bool(orientation["open_parts"] or orientation["has_net_area"])
            answer["closed"] = not orientation["is_open"]
        if question.is_probe or "measure" in found:
            self.caveats = caveats.merged(self.caveats, self.caveats_about(found, answer))
            self.basis = self.basis or basis.describe(question, found, self.other)
        if "counts" in found and not self.size:
            is_face = found["measure"] != "volume" and not question.place["plane"] and not found["is_flat"]
            self.size = counted(
                found["counts"]["cells"],
                "face" if is_face or question.part.patches and not question.part.volumes else "cell",
            )
        return dict(answer.pop("arrays")[question.names[0]]) | answer if question.is_single else answer

    def add_up_forces(self, result: Answer) -> None:
        for kind in ("force", "moment") if "pressure_force" in result else ():
            pressure, shear = result.pop(f"pressure_{kind}"), result.pop(f"shear_{kind}", None)
            noise = 1e-11 * math.hypot(*pressure)
            pressure = [part if abs(part) > noise else 0.0 for part in pressure]
            result[kind] = [a + b for a, b in zip(pressure, shear or [0, 0, 0])]
            result |= {f"pressure_{kind}": pressure, f"shear_{kind}": shear} if shear else {}

    def caveats_about(self, found: Answer, answer: Answer) -> Iterator[Caveat]:
        question, is_force = self.question, self.question.params["force"]
        if found.get("unmatched"):
            text = f"{found['unmatched']} of {found['compared']} points or cells lie outside the other mesh"
            yield caveat("unmatched", text + ", and are left out with the cells around them.")
        for name, result in found["arrays"].items():
            for size in SIZES if not found.get("unmatched") else ():
                if missing := result.get(f"{size}_without_values"):
                    code, why = (
                        ("outside_data", "outside the data") if question.is_probe else ("missing_values", "missing")
                    )
                    share = missing / (result.get(size) or answer[size])
                    yield caveat(code, f"{name} is NaN or {why} in {share:.1%} of the {size}, which is left out.")
            yield from doubts.about_runaway(name, found.get("runaways", {}).get(name, []))
            yield from doubts.about_tensor(name, question.fields[name]) if question.is_single else ()
        yield from doubts.about_covering(self.source, found)
        yield from doubts.about_cells(found.get("counts", {}))
        yield from doubts.about_lower_cells(found.get("beside", []))
        if not question.place["plane"] and "counts" in found:
            yield from doubts.about_region(found["counts"])
        if "orientation" in found:
            yield from doubts.about_surface(found["orientation"], is_force)
        if is_force:
            yield from doubts.about_force(
                question.params, question.names[0], question.shear, found, question.is_openfoam
            )

    def labels_of(self, name: str, answer: Answer) -> Answer:
        field, labels = self.question.fields[name], {}
        if len(field["columns"]) > 1 and (field["is_reduced"] or not self.question.place["point"]):
            is_index = isinstance(field["scalar"], int)
            labels["component"] = field["names"][field["scalar"]] if is_index else field["scalar"]
        if name in self.question.arrays.has_own_names and not field["is_reduced"]:
            labels["components"] = field["names"]
        known = conventions.units_of(field, self.question.fields.get("#weight"), answer)
        if "mass_flow" in answer and known:
            known["mass_flow"] = units.in_words(units.MASS_FLOW)
        if "flows" in answer:
            known["flows"] = units.in_words(self.flows.dimensions)
        unit = known.pop("value", None) or self.source.labels.get(f"{name}_units")
        return labels | ({"array_unit": unit} if unit else {}) | ({"units": known} if known else {})

    def movement_since_last_write(self, answer: Answer) -> str:
        """For a quantity that the solver has not monitored."""
        source, now, kept = self.source, self.source.present(), self.caveats
        earlier = [time for time in source.times if now is not None and 0 < time < now]
        later = [time for time in source.times[-1:] if now is not None and time > now]
        wanted = self.question.params["quantity"], "force", "value", "flux", "mean"
        quantity = next((key for key in wanted if answer.get(key) is not None), None)
        if now is None or not (later or earlier) or not quantity:
            return "No other iteration is written, so it is not known how much this value still moves." * bool(quantity)
        source.go_to(other := (later or earlier)[-1])
        then = self.ask().get(quantity)
        source.go_to(now)
        self.caveats = kept
        if then is None or isinstance(then, dict):
            return ""
        change = solver_checks.distance(then, answer[quantity])
        return solver_checks.movement_in_words(quantity, answer[quantity], change, *sorted([other, now]))

    def against_solver(self, answer: Answer, is_at_one_time: bool) -> list[Caveat]:
        """Adds the solver's own value to the answer."""
        found: list[Caveat] = []
        question = self.question
        if question.is_single and "family" in self.source.case:
            fields, found, self.movement = (comparison := solver_checks.Comparison(question, answer)).run()
            answer |= fields
            self.trend = comparison.trend()
            if not self.movement and solver_checks.is_unsettled(self.source):
                self.movement = self.movement_since_last_write(answer)
        found = solver_checks.about_run(self.source, self.movement, is_at_one_time) + found
        found += solver_checks.about_rounding(self.source, answer)
        return found + question.conventions.caveats + solver_checks.about_share(question, answer)

    def ask_if_written(self) -> Answer | None:
        """None at a time when the data lacks an array, which is not the same as an empty region."""
        answer, question = self.ask(), self.question
        results = answer["arrays"].values() if "arrays" in answer else [answer]
        if any(one.get("mean", one.get("value")) is not None for one in results) or self.source.is_empty():
            return answer
        arrays = Arrays(self.source).components
        lacking = {
            key
            for key, field in question.fields.items()
            if field["columns"][0][0] not in {*arrays[field["group"]], conventions.ESTIMATED_SHEAR}
        }
        return None if lacking - set(question.names) or lacking >= set(question.names) else answer

    def over_time(self, times: list[float]) -> Answer:
        found = zip(times, self.source.at_each(times, self.ask_if_written))
        steps = [self.source.stamp(time) | step for time, step in found if step is not None]
        require(steps, "the arrays of this question are not all written at any of these times")
        if lacking := len(times) - len(steps):
            text = f"The arrays of this question are not all written at {lacking} of the times, which are left out."
            self.caveats.append(caveat("left_out", text))
        times = [step["time"] for step in steps]
        for step in steps:
            step.pop("distances", None)
        spans = self.source.spans_of(times)
        weights = "the interval that the file gives it" if spans else "the time around it"
        self.basis.append(f"time_mean weighs each step by {weights}.")
        mean = mean_over_time(times, steps if self.question.is_probe else with_zeros(steps), spans)
        signals = signals_in(times, steps, self.question.params["quantity"])
        verdicts = {one["verdict"] for one in signals.values()}
        if starts := [one["start"] for one in signals.values() if one.pop("start_up_shifts_mean", False)]:
            verdicts.add("drifting")
            text = f"time_mean includes a start-up. `signal` has the mean without it, from the time {max(starts):.4g}."
            self.caveats.append(caveat("start_up", text))
        worst = next((one for one in ("drifting", "too_short", "settled") if one in verdicts), None)
        return {"over_time": steps} | (
            {"time_mean": mean | {"verdict": worst}, "signal": signals} if worst else {"time_mean": mean}
        )

    def answer(self, times: list[float]) -> Answer:
        question, source = self.question, self.source
        answer = self.ask() | source.stamp(source.present())
        by_array = {question.names[0]: answer} if question.is_single else answer["arrays"]
        if by_array and all(one.get("value") is None and one.get("mean") is None for one in by_array.values()):
            bounds = shortened(source.information.GetBounds())
            outside = f"That is outside the data, or has no values. The bounds are {bounds}."
            answer["note"] = "No cell with values is in that region." if question.params["where"] else outside
        for name, one in by_array.items():
            one |= self.labels_of(name, answer | one)
        self.basis += ["Flows are the solver's own, from phi."] * self.flows.was_used
        of_solver = self.against_solver(answer, not times)
        names = question.part.volumes or question.part.patches or question.part.part
        names = [] if names == ["internalMesh"] else names
        place = question.place | {"where": question.params["where"]}
        answer["measured"] = places.in_words(source, names, place, self.size, times)
        of_reading = reader_checks.about_reading(source, question.names)
        answer |= self.over_time(times) if times else {}
        if len(used := [step["time"] for step in answer.get("over_time", [])]) < len(times):
            answer["measured"] = places.in_words(source, names, place, self.size, used)
        self.caveats = (
            caveats.merged(of_reading, reader_checks.about_messages(source.messages)) + of_solver + self.caveats
        )
        words = {"source": source.name, "basis": " ".join(self.basis)}
        return dict(shortened(answer, 10)) | words | caveats.as_fields(self.caveats)

    def evidence_of(self, answer: Answer) -> evidence.Evidence:
        question, main = self.question, answer.get("time_mean", answer)
        asked = [question.params["quantity"], *(one.name for one in QUANTITIES if one.is_asked), "mean", "min", "max"]
        shown = {name: main[name] for name in asked if main.get(name) is not None}
        found = (f"{name} {evidence.in_words(one)} {results.unit_of(answer, name)}" for name, one in shown.items())
        what = (
            f"{listed([*question.names, *filter(None, [question.shear])])} on {answer['measured'].partition(', ')[0]}: "
        )
        facts = [("Measured", what + ", ".join(map(str.strip, found)))] * bool(shown)
        if own := answer.get("solver_value"):
            theirs = f"{own['quantity'].replace('_', ' ')} {evidence.in_words(own['value'])} ({own['file']})"
            facts.append(("The solver's own", f"{theirs}; relative difference {own['relative_difference']}"))
        facts += [("Last times", self.movement)] * bool(self.movement)
        is_kinematic = question.is_single and answer.get("array_unit") == units.in_words(units.KINEMATIC_PRESSURE)
        probed = question.place["point"] or question.place["line"]
        return evidence.Evidence(
            answer["measured"],
            answer["caveats"],
            evidence.question_of(self.source, question.params),
            facts=facts + [("Method", answer["basis"])] * bool(answer["basis"]),
            solver_value=own,
            kinematic=flat(list(shown.values())) if is_kinematic else [],
            trend=self.trend,
            marks=[[probed[at : at + 3] for at in range(0, len(probed), 3)]] if probed else self.marks,
        )


def measure(
    source: Any = None,
    array: str | list[str] | None = None,
    *,
    part: str | list[str] | None = None,
    time: float | str | None = None,
    association: str | None = None,
    component: int | str | None = None,
    order: str | list[str] | None = None,
    tensor: str | None = None,
    point: Any = None,
    line: Any = None,
    plane: Any = None,
    box: Any = None,
    where: str | None = None,
    axis: str | None = None,
    weight: str | None = None,
    density: float | None = None,
    minus: Any = None,
    crossing: float | None = None,
    force: bool = False,
    shear: str | bool | None = None,
    about: Any = None,
    samples: int = 21,
    over_time: bool = False,
    between: Any = None,
    tolerance: float = 1e-7,
    name: str | None = None,
    quantity: str | None = None,
    unit: str | None = None,
) -> Answer:
    """Measures an array: its integral, mean, RMS and extremes, a vector's flux, or the force of a pressure.

    >>> post.measure(Wavelet(), "RTData", box=[0, 5, 0, 4, 0, 2.5])["volume"]
    50.0

    It measures all of the source, unless a `point`, a `line` (two points) or a `plane` (an origin and a normal) is
    given. `box` and `where`, such as "T > 300 and x < 2", cut the cells. It changes nothing in the scene. The answer's
    `basis` says what it rests on, and its `caveats` say what is doubtful.

    part: a patch, block, region or set by its name, or a list of them. It need not be loaded.
    time: a time step, "first" or "last". By default it is the scene's time.
    association: "points" or "cells", for an array that is on both.
    component: an index, a name, or for a tensor "von_mises", "max_principal", "mid_principal" or "min_principal".
    order: a tensor's components as they are stored, such as "xx yy zz yz xz xy".
    tensor: "stress", "strain" or "engineering_strain", whose shear is twice the tensor's.
    axis: "x", "y" or "z". Flat data or a wedge then stands for the whole body of revolution. With "none", it does not.
    weight: a scalar array such as a density, for a weighted mean and a mass flux. "flux" weighs by the flow through
        the surface, as for a bulk temperature.
    density: converts kinematic fields, such as the p of an incompressible OpenFOAM solver. A force takes the case's own
        by default.
    minus: another source, whose array of the same name is subtracted. Its mesh may differ.
    crossing: a value. The answer has the points at which the array crosses it along the line.
    force: the array is a pressure on a wall, such as for lift and drag. `shear` names the wall shear stress; True
        takes the solver's, or else estimates it. The moment is taken `about` a point.
    over_time: adds the answer for each time, and their `time_mean`. `between` does so from one time to another.
    tolerance: how far off the mesh a point may be, as a share of the mesh's size.
    name: makes it a result, in this `unit`. Its value is the answer's field `quantity`, such as "max", or else
        the force, the crossings, the value at the point, the flux, or all of the mean, integral and extremes.
    """
    params = dict(locals())
    data, other = Source(source), None if minus is None else Source(minus)
    in_scene, has_plain_ports = (
        [one.in_scene for one in (data, other) if one],
        not any(one.port for one in (data, other) if one),
    )
    window = numbers_of("between", between)
    times = data.steps_between(window) if over_time or window else []
    at = times[-1] if window and time is None and not times[0] <= data.now <= times[-1] else time
    with contextlib.ExitStack() as stack:
        if other:
            stack.enter_context(held_apart(parts.choose(other, part, data.step_at(at))))
        place = places.Place(data, params)
        viscosity = conventions.viscosity_for_shear(data, place) if force and shear is True else None
        stack.enter_context(parts.choose(data, place.part, data.step_at(at)).with_data(at, times))
        answer = (measurement := Measurement(Question(data, params, place, viscosity), other)).answer(times)
        found = evidence.report(data, measurement.evidence_of(answer))
    events.data_used(in_scene[1:])
    if name is not None:
        defaults = (measure.__kwdefaults__ or {}) | {"minus": minus, "source": source, "array": None}
        asked = {key: results.plain(value) for key, value in params.items() if value is not defaults[key]}
        value = results.main_value_of(answer.get("time_mean", answer), quantity)
        unit = unit or results.unit_of(answer, quantity)
        more = evidence.fields_of([found], value, unit) | {"question": asked if has_plain_ports else {}}
        results.publish(name, value, unit, in_scene, **more)
    return answer
