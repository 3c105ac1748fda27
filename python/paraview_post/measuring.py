"""Statistics and measurements of a source, at the present time or at all. The work is done where the data is."""

import contextlib
import difflib
import functools
import math
from typing import Any, Callable, Iterator

from paraview import servermanager

from . import progress
from .where_data_is import analyse

Answer = dict[str, Any]
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
ASSOCIATIONS = {"points": 0, "cells": 1, "rows": 6}
LINE_PIECES = 1000
MOST_ARRAYS = 24


def shortened(value: Any, digits: int = 9) -> Any:
    """Without the digits that only float32's rounding put there, and as text where JSON has no such number."""
    if isinstance(value, dict):
        return {key: shortened(part, digits) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [shortened(part, digits) for part in value]
    if not isinstance(value, float):
        return value
    return float(f"{value:.{digits}g}") if math.isfinite(value) else str(value)


def digits_for(values: list[float]) -> int:
    """As many as tell them apart, and leave each near its rank."""
    ordered = sorted(set(values))
    ratios = [max(abs(a), abs(b)) / (b - a) for a, b in zip(ordered, ordered[1:])]
    return min(17, max(7, math.ceil(math.log10(max(ratios, default=1))) + 4))


class Source:
    def __init__(self, identifier: int, port: int = 0) -> None:
        self.proxy, self.port = servermanager.ActiveConnection.Session.GetRemoteObject(identifier), port
        self.keeper = servermanager.ParaViewPipelineController().FindTimeKeeper(self.proxy.GetSession())
        self.now = self.time = float(self.keeper.Time)

    def go_to(self, time: float) -> None:
        self.time = time
        self.proxy.UpdatePipeline(time)

    def is_empty(self) -> bool:
        data = self.proxy.GetDataInformation(self.port)
        return not data.GetNumberOfPoints() + data.GetNumberOfCells() + data.GetNumberOfRows()

    @contextlib.contextmanager
    def with_data(self, over_time: bool) -> Iterator[None]:
        """At the present time or, for a question about all times, at the first that has data if it has none."""
        try:
            self.go_to(self.now)
            for time in self.times() if over_time else ():
                if self.is_empty():
                    progress.report("", 0)
                    self.go_to(time)
            if self.is_empty():
                when = "at all times" if over_time else f"at the time {self.now:g}; over_time covers the others"
                raise ValueError(f"this source is empty {when}" if self.times() else "this source is empty")
            yield
        finally:
            self.go_to(self.now)

    def ask(self, function: str, **arguments: Any) -> Any:
        progress.report("", 0)
        return analyse(self.proxy, self.port, self.time, function, **arguments)

    def times(self) -> list[float]:
        proxy = self.proxy
        while proxy and not proxy.GetProperty("TimestepValues"):
            proxy = proxy.GetProperty("Input") and servermanager.vtkSMPropertyHelper(proxy, "Input").GetAsProxy()
        steps = proxy.GetProperty("TimestepValues") if proxy else None
        return [steps.GetElement(index) for index in range(steps.GetNumberOfElements())] if steps else []

    def present(self) -> float | None:
        """The time that its data is of, which can be a step before or after the view's."""
        information = self.proxy.GetDataInformation(self.port)
        time, times = information.GetTime() if information.GetHasTime() else self.now, self.times()
        return min(max(time, times[0]), times[-1]) if times else None

    def at_all_times(self, question: Callable[[], Answer]) -> Iterator[Answer]:
        times = self.times()
        if not times:
            raise ValueError("this source has no time steps; leave out over_time")
        for index, time in enumerate(times):
            progress.report(f"time {time:g}", index / len(times))
            self.go_to(time)
            yield {"time": time} | question()

    def arrays(self) -> dict[str, dict[str, int]]:
        """The numbers of components, by association and name."""
        found: dict[str, dict[str, int]] = {}
        for group, association in ASSOCIATIONS.items():
            fields = self.proxy.GetDataInformation(self.port).GetAttributeInformation(association)
            arrays = map(fields.GetArrayInformation, range(fields.GetNumberOfArrays()))
            found[group] = {array.GetName(): array.GetNumberOfComponents() for array in arrays}
        return found

    def find(self, array: str, groups: list[str]) -> tuple[str, int]:
        arrays = self.arrays()
        for group in groups:
            if array in arrays[group]:
                return group, arrays[group][array]
        names = [name for group in groups for name in arrays[group]]
        near = [name for name in names if difflib.get_close_matches(array.lower(), [name.lower()])]
        suggestion = f" Did you mean {' or '.join(map(repr, near[:3]))}?" if near else ""
        raise ValueError(f"there is no array '{array}'.{suggestion} The choices are: {', '.join(names[:40])}.")


def percentiles(source: int, port: int, array: str, association: int, component: int) -> list[float]:
    found = Source(source, port).ask("statistics", array=array, association=association, component=component, bins=1)
    return list(found.get("percentiles", []))


def statistics(source: int, array: str, association: str, component: int, bins: int, over_time: bool) -> Answer:
    with (data := Source(source)).with_data(over_time):
        return statistics_of(data, array, association, component, bins, over_time)


def statistics_of(data: Source, array: str, association: str, component: int, bins: int, over_time: bool) -> Answer:
    group, components = data.find(array, list(ASSOCIATIONS) if association == "any" else [association])
    if component >= components:
        raise ValueError(f"'{array}' has {components} components, counted from 0")
    question = {"array": array, "association": ASSOCIATIONS[group], "component": component}
    answer: Answer = data.ask("statistics", **question, bins=bins, weighs=True)
    if not answer["count"]:
        outside = f": all {answer['missing']} are NaN, or outside the data" if answer["missing"] else ""
        raise ValueError(f"'{array}' holds no numbers{outside}")
    answer["percentiles"] = {f"{percent:02}": answer["percentiles"][percent] for percent in PERCENTILES}
    digits = max(digits_for([*answer["range"], *answer["percentiles"].values()]), digits_for(answer["bin_edges"]))
    answer |= {"array": array, "association": group, "time": data.present()}
    answer["component"] = "magnitude" if component < 0 else component
    if over_time:
        every = data.at_all_times(functools.partial(data.ask, "statistics", **question, bins=0))
        steps = [step for step in every if step["count"]]
        low, high = min(steps, key=lambda at: float(at["range"][0])), max(steps, key=lambda at: float(at["range"][1]))
        answer |= {"range": [low["range"][0], high["range"][1]], "min_at": low["min_at"], "max_at": high["max_at"]}
        answer |= {"min_time": low["time"], "max_time": high["time"]}
        answer["over_time"] = [{key: step[key] for key in ("time", "range", "mean")} for step in steps]
    places = {key: shortened(answer[key], 12) for key in ("min_at", "max_at", "time")}
    return dict(shortened(answer, digits) | places)


def along_line(data: Source, arrays: dict[str, int], line: list[float], samples: int, tolerance: float) -> Answer:
    length = math.dist(line[:3], line[3:])
    parts = [i / (samples - 1) for i in range(samples)] + [(i + 0.5) / LINE_PIECES for i in range(LINE_PIECES)]
    places = [[a + part * (b - a) for a, b in zip(line[:3], line[3:])] for part in parts]
    answer: Answer = {"length": length, "distances": [part * length for part in parts[:samples]], "arrays": {}}
    for name, values in data.ask("values_at", arrays=arrays, places=places, tolerance=tolerance).items():
        known = [value if isinstance(value, list) else [value] for value in values[samples:] if value is not None]
        known = [value for value in known if all(map(math.isfinite, value))]
        sums = [math.fsum(column) for column in zip(*known)]
        result = answer["arrays"][name] = {"values": values[:samples]}
        for key, scale in (("mean", 1 / max(len(known), 1)), ("integral", length / LINE_PIECES)):
            result[key] = None if not sums else sums[0] * scale if len(sums) == 1 else [part * scale for part in sums]
    return answer


def measure(source: int, port: int, arrays: list[str], weight: str, over_time: bool, place: Answer) -> Answer:
    with (data := Source(source, port)).with_data(over_time):
        return measure_in(data, arrays, weight, over_time, place)


def measure_in(data: Source, arrays: list[str], weight: str, over_time: bool, place: Answer) -> Answer:
    known, information = data.arrays(), data.proxy.GetDataInformation(data.port)
    if not information.GetNumberOfCells():
        raise ValueError("this source has no cells to measure in; for points or a table, ask for an array's statistics")
    names = arrays or [name for name in known["points"] | known["cells"] if not name.startswith("vtk")][:MOST_ARRAYS]
    chosen = {name: ASSOCIATIONS[data.find(name, ["points", "cells"])[0]] for name in names}
    group, components = data.find(weight, ["points", "cells"]) if weight else ("", 1)
    if components != 1 or (weight and (place["point"] or place["line"])):
        raise ValueError("'weight' must be a scalar array, and goes with a plane or the whole")
    bounds = information.GetBounds()
    tolerance = math.dist(bounds[::2], bounds[1::2]) * (1e-4 if place["is_picked"] else 1e-7)

    def question() -> Answer:
        if place["point"]:
            values = data.ask("values_at", arrays=chosen, places=[place["point"]], tolerance=tolerance)
            answer: Answer = {"arrays": {name: {"value": value} for name, [value] in values.items()}}
        elif place["line"]:
            answer = along_line(data, chosen, place["line"], place["samples"], tolerance)
        else:
            weights = {weight: ASSOCIATIONS[group]} if weight else {}
            answer = data.ask("integrate", arrays=chosen, weight=weights, plane=place["plane"])
        if len(arrays) == 1:
            answer |= answer.pop("arrays")[arrays[0]]
        return answer

    answer = question()
    answer["time"] = data.present()
    results = answer["arrays"].values() if "arrays" in answer else [answer]
    if results and all(result.get("value") is None and result.get("mean") is None for result in results):
        answer["note"] = f"That is outside the data, whose bounds are {shortened(bounds)}."
    if over_time:
        steps = [{k: v for k, v in step.items() if k != "distances"} for step in data.at_all_times(question)]
        answer["over_time"] = steps
    return dict(shortened(answer, 10))


def first_hit(source: int, port: int, ray: list[float], width: float) -> list[float]:
    return list(Source(source, port).ask("first_hit", ray=ray, width=width))


def first_values(source: int, association: int) -> Answer:
    values = Source(source).ask("first_values", association=association, count=3)
    return {name: shortened(values[name], 7) for name in list(values)[:MOST_ARRAYS]}
