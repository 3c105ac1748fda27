"""What a result keeps of the measurements behind it, so that a person can check it."""

import base64
import dataclasses
import importlib
import itertools
import math
import pathlib
import re
from typing import Any

from . import events
from .caveats import DOUBT, Caveat, caveat
from .numbers import shortened
from .source import Source
from .wording import listed

Answer = dict[str, Any]
MOST_OF_A_KIND, MOST_MARKED = 3, 8
UNITS_WITH_MASS = re.compile(r"[mhkM]?(N|Nm|Pa|bar)\b")


@dataclasses.dataclass(eq=False)
class Evidence:
    """Of one measurement. It holds no proxy, so it may outlive the scene."""

    place: str
    caveats: list[Caveat]
    question: str = ""  # It is the same when the task is run again.
    time: float | None = None
    cases: dict[str, str] = dataclasses.field(default_factory=dict)  # By a case's name, what it is.
    facts: list[tuple[str, str]] = dataclasses.field(default_factory=list)
    solver_value: Answer | None = None
    kinematic: list[float] = dataclasses.field(default_factory=list)  # Its numbers that lack the density.
    trend: Any = None  # The solver's own times and values.
    marks: Any = None  # As `Marks.shapes` gives them.
    bounds: Any = None
    model: str = ""  # The host's name for the whole in which the marks lie.


def in_words(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{listed(map(in_words, value), 9)}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def case_of(source: Source) -> dict[str, str]:
    case, file = source.case, pathlib.PurePath(source.file)
    if not source.file:
        return {}
    settings = [f"{name} {in_words(value)}" for name, value in case.get("settings", {}).items()]
    run = f"Run: {case['run'].replace('_', ' ')}; {case['why']}." if "run" in case else ""
    name = pathlib.PurePath(case["folder"]).name if case.get("folder") else f"{file.parent.name}/{file.name}"
    what = ", ".join(filter(None, [case.get("solver"), listed(settings, 10)]))
    return {name: ". ".join(filter(None, [what, run]))}


def report(source: Source, evidence: Evidence) -> Evidence:
    """Completes it, and tells the host. Call it while the source still has the measured data."""
    evidence.cases, evidence.time, evidence.bounds = case_of(source), source.present(), source.information.GetBounds()
    if events.keeps_evidence and evidence.marks is None:
        evidence.marks = source.ask("some_points")
    events.answered(evidence, source)
    return evidence


def question_of(source: Source, params: Answer) -> str:
    asked = {key: value for key, value in params.items() if key not in ("source", "minus", "time", "between")}
    return f"{source.name} {shortened(asked, 6)}"[:500]


def doubt_about_density(every: list[Evidence], value: Any, unit: str) -> list[Caveat]:
    """Finds a kinematic number, or the difference of two, that is given a unit with a mass in it."""
    raw = [number for one in every[:20] for number in one.kinematic]
    raw += [a - b for a, b in itertools.combinations(raw, 2)]
    given = [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, float) and part]
    if UNITS_WITH_MASS.match(unit) and any(math.isclose(abs(a), abs(b), rel_tol=1e-7) for a in given for b in raw):
        text = f"It is given in {unit}, but the solver's pressure is divided by the density, and this value still is."
        return [caveat("lacks_density", text + " `density` converts it.")]
    return []


def packed(shapes: Any) -> Answer:
    """As single precision from the first point, which is small and quick, and exact enough to draw."""
    numpy = importlib.import_module("numpy")
    shapes = numpy.asarray(shapes, float)
    shapes = shapes[numpy.isfinite(shapes).all(axis=(1, 2))]
    origin = shapes[0, 0] if len(shapes) else numpy.zeros(3)
    data = base64.b64encode((shapes - origin).astype("<f4").tobytes()).decode()
    return {"corners": shapes.shape[1], "origin": origin.tolist(), "data": data}


def sketch_of(every: list[Evidence]) -> Answer | None:
    """Measurements in other models than the first are left out."""
    marked = [one for one in every if events.keeps_evidence and one.marks is not None and len(one.marks)]
    if not (own := [one for one in marked if one.model == marked[0].model][:MOST_MARKED]):
        return None
    trend = next((shortened(one.trend, 7) for one in own if one.trend), None)
    return {"model": own[0].model, "bounds": own[0].bounds, "marks": [packed(one.marks) for one in own], "trend": trend}


def with_case(one: Caveat, evidence: Evidence) -> Caveat:
    """A doubt says which of several cases it is about."""
    is_named = one["severity"] == DOUBT and evidence.cases
    return one | {"text": f"In {listed(evidence.cases)}: {one['text']}"} if is_named else one


def fields_of(every: list[Evidence], value: Any, unit: str) -> Answer:
    """Gives a result's fields. Of many measurements alike, as in a loop, the first few stand for all."""
    of_kind: dict[str, dict[str, Caveat]] = {}
    has_several_cases = len({name for one in every for name in one.cases}) > 1
    found = [with_case(one, evidence) if has_several_cases else one for evidence in every for one in evidence.caveats]
    later = {one.question for one in every if one.time}
    if later and all(one.question in later for one in every if not one.time):  # A series may well begin with the start.
        found = [one for one in found if one["code"] != "initial_condition"]
    for one in doubt_about_density(every, value, unit) + found:
        if len(texts := of_kind.setdefault(one["code"], {})) < MOST_OF_A_KIND:
            texts[one["text"]] = one
    kept = [one for texts in of_kind.values() for one in texts.values()]
    places, times = list(dict.fromkeys(one.place for one in every)), {one.time for one in every}
    rest = [f"and {len(places) - MOST_OF_A_KIND} more"] * (len(places) > MOST_OF_A_KIND)
    return {
        "place": "; ".join(places[:MOST_OF_A_KIND] + rest),
        "caveats": sorted(kept, key=lambda one: bool(one["severity"] != DOUBT)),
        "cases": {name: what for one in every[:50] for name, what in one.cases.items()},
        "facts": list(dict.fromkeys(fact for one in every[:MOST_OF_A_KIND] for fact in one.facts)),
        "questions": list(dict.fromkeys(one.question for one in every))[:50],
        "data_time": times.pop() if len(times) == 1 else None,
        "solver_value": every[0].solver_value if len(every) == 1 else None,
        "new_sketch": sketch_of(every),
    }
