"""A source of the pipeline, as something to ask questions of."""

import contextlib
import functools
import math
from typing import Any, Callable, Iterator

from paraview import make_name_valid, servermanager, simple

from . import dates, events
from .errors import DataError, require
from .messages import Message, listening
from .opening import formats
from .where_data_is import analyse, consult, examine
from .wording import listed

Answer = dict[str, Any]
Time = float | str | None
ORIGINAL_FILE = "paraview_post.original"


def strings_in(proxy: Any, name: str) -> list[str]:
    prop = proxy.GetProperty(name)
    return [prop.GetElement(index) for index in range(prop.GetNumberOfElements())] if prop else []


def is_on(proxy: Any, name: str) -> bool:
    return any(strings_in(proxy, name))


def arrays_in(information: Any, association: int) -> list[Any]:
    arrays = information.GetAttributeInformation(association)
    found = map(arrays.GetArrayInformation, range(arrays.GetNumberOfArrays()))
    return [array for array in found if array.GetDataTypeAsString() != "string"]


def input_of(proxy: Any) -> Any:
    return proxy.GetProperty("Input") and servermanager.vtkSMPropertyHelper(proxy, "Input").GetAsProxy()


def files_of(reader: Any) -> list[str]:
    name = servermanager.vtkSMCoreUtilities.GetFileNameProperty(reader)
    return [file for file in strings_in(reader, name) if file] if name else []


def facts_of(reader: str, files: list[str]) -> Answer:
    """What the files say that this reader does not pass on."""
    return dict(examine("describe", reader=reader, files=files)) if formats.of_reader(reader).describe else {}


def set_scene_time(time: float) -> None:
    scene = simple.GetAnimationScene()
    scene.AnimationTime = time
    follow_animation_time(scene.SMProxy)


def follow_animation_time(scene: Any) -> None:
    """ParaView ignores a time outside the animation's range, and one that the property still has after playing."""
    wanted, start, end = (strings_in(scene, name)[0] for name in ("AnimationTime", "StartTime", "EndTime"))
    keeper = servermanager.vtkSMPropertyHelper(scene, "TimeKeeper").GetAsProxy()
    if [wanted] != strings_in(keeper, "Time"):
        scene.GetProperty("AnimationTime").SetElement(0, min(max(wanted, start), end))
        scene.UpdateProperty("AnimationTime", 1)


def find_proxy(source: Any) -> tuple[Any, int]:
    manager = servermanager.ActiveConnection.Session.GetSessionProxyManager()
    if source is None:
        found = manager.GetSelectionModel("ActiveSources").GetCurrentProxy()
        require(found, "there is no active source; name one")
        return (found.GetSourceProxy(), found.GetPortIndex()) if found.IsA("vtkSMOutputPort") else (found, 0)
    if isinstance(source, str):
        if not (found := simple.FindSource(source)):
            names = [name for name, _ in servermanager.ProxyManager().GetProxiesInGroup("sources")]
            raise DataError(f"there is no source '{source}'; there are: {listed(names, 20)}")
        return found.SMProxy, 0
    if isinstance(source, tuple):
        return source[0], source[1]
    if not isinstance(source, servermanager.SourceProxy):
        raise TypeError(f"a source, a filter or its name is needed, and not {source!r}")
    return source.SMProxy, source.Port


class Source:
    def __init__(self, source: Any) -> None:
        """Takes a source of `paraview.simple`, its name, a proxy with a port, or None for the active one."""
        self.in_scene, self.port = find_proxy(source)
        self.proxy = self.in_scene  # For a part that is not loaded, a copy outside the scene takes its place.
        self.blocks: list[str] = []  # The names of those that questions are about, unless they are about all.
        self.name = str(self.proxy.GetSessionProxyManager().GetProxyName("sources", self.proxy) or "")
        keeper = servermanager.ParaViewPipelineController().FindTimeKeeper(self.proxy.GetSession())
        self.now = self.time = float(keeper.Time)
        self.messages: list[Message] = []  # What its pipeline has said while it ran for us.

    @property
    def information(self) -> Any:
        return self.proxy.GetDataInformation(self.port)

    def upstream(self) -> Iterator[Any]:
        """Itself, then its input, and so on."""
        proxy = self.in_scene
        while proxy:
            yield proxy
            proxy = input_of(proxy)

    @functools.cached_property
    def reader(self) -> Any:
        return list(self.upstream())[-1]

    @functools.cached_property
    def facts(self) -> Answer:
        return facts_of(make_name_valid(self.reader.GetXMLLabel()), files_of(self.reader))

    @functools.cached_property
    def file(self) -> str:
        """Its reader's first one, and not a cleaned copy of that."""
        return self.reader.GetAnnotation(ORIGINAL_FILE) or [*files_of(self.reader), ""][0]

    @functools.cached_property
    def case(self) -> Answer:
        """What the solver's files beside the data say."""
        return dict(consult("describe", file=self.file)) if self.file else {}

    def go_to(self, time: float) -> None:
        self.time = time
        with listening() as heard:
            self.proxy.UpdatePipeline(time)
        self.messages += heard[: 10 - len(self.messages)]

    def is_empty(self) -> bool:
        data = self.information
        return not data.GetNumberOfPoints() + data.GetNumberOfCells() + data.GetNumberOfRows()

    @functools.cached_property
    def times(self) -> list[float]:
        self.in_scene.UpdatePipelineInformation()
        for proxy in self.upstream():
            if proxy.GetProperty("TimestepValues") and (steps := strings_in(proxy, "TimestepValues")):
                return list(map(float, steps))
        return []

    def step_at(self, wanted: Time) -> float:
        """The time step that "first", "last" or a number means. Without one, the scene's time counts."""
        if wanted is None or (wanted in ("first", "last") and not self.times):
            return self.now
        if wanted in ("first", "last"):
            return self.times[0 if wanted == "first" else -1]
        try:
            time = float(wanted)
        except (TypeError, ValueError):
            raise DataError(f"'time' must be a number, first or last, not {wanted!r}") from None
        require(self.times, f"{self.name} has no time steps; leave out 'time'")
        nearest = sorted(self.times, key=lambda step: abs(step - time))
        require(
            math.isclose(nearest[0], time, rel_tol=1e-5, abs_tol=1e-12 * abs(self.times[-1])),
            f"{self.name} has no step at the time {time:g}; the nearest {'is' if len(nearest) == 1 else 'are'} "
            f"{listed(sorted(nearest[:2]))}",
        )
        return nearest[0]

    def steps_between(self, window: list[float] | None = None) -> list[float]:
        require(self.times, "this source has no time steps; leave out over_time")
        if not window:
            return self.times
        steps = [time for time in self.times if window[0] - 1e-6 * abs(time) <= time <= window[1] + 1e-6 * abs(time)]
        require(
            steps,
            f"no step lies in {window}; the steps are from {self.times[0]:g} to {self.times[-1]:g}",
        )
        return steps

    @contextlib.contextmanager
    def with_data(self, time: Time = None, steps: list[float] | None = None) -> Iterator["Source"]:
        """At that time or, for a question about several steps, at the first of those with data if it has none then."""
        try:
            self.go_to(self.step_at(time))
            for step in steps or ():
                if self.is_empty():
                    events.progress("", 0)
                    self.go_to(step)
            if self.is_empty():
                when = " at all times" if steps else f" at the time {self.time:g}; over_time covers the others"
                said = next((f". ParaView said: {one.text}" for one in self.messages if one.is_error), "")
                raise DataError(f"this source is empty{when * bool(self.times)}{said}")
            self.refuse_misreading([*steps] if steps else [self.present()])
            events.data_used([self.in_scene])
            yield self
        finally:
            if self.proxy is self.in_scene and self.time != self.now:
                self.go_to(self.now)

    def refuse_misreading(self, times: list[Any]) -> None:
        if set(self.facts.get("misread_times", times)) & set(times) and "misreading" in self.facts:
            raise DataError(f"{self.name} holds wrong data: {self.facts['misreading']}. Open its file with post.open")

    def ask(self, function: str, *others: "Source", **arguments: Any) -> Any:
        events.progress("", 0)
        sources = [self, *others]
        ports, blocks = [(one.proxy, one.port) for one in sources], [one.blocks for one in sources]
        return analyse(ports, self.time, function=function, blocks=blocks, arguments=arguments)

    @functools.cached_property
    def labels(self) -> dict[str, str]:
        """Units and the like, as the file gave them."""
        return dict(self.ask("labels"))

    def is_slab(self) -> bool:
        """Whether it is of a case that OpenFOAM solves in 2D, on one layer of cells of any depth."""
        return "empty" in self.case.get("parts", {}).values()

    def is_geographic(self) -> bool:
        return self.labels.get("coordinates_units") == "degrees"

    @functools.cached_property
    def intervals(self) -> dict[float, tuple[float, float]]:
        """By time, the start and the end of the interval that its values are means of, if the file says so."""
        return {time: (start, end) for time, start, end in self.facts.get("time_bounds", [])}

    def spans_of(self, times: list[float]) -> list[float] | None:
        spans = [abs(self.intervals[time][1] - self.intervals[time][0]) for time in times if time in self.intervals]
        return spans if len(spans) == len(times) and all(spans) else None

    def date_of(self, time: float) -> str | None:
        """A mean over an interval is often stamped with the interval's end, which belongs to the next one."""
        start, end = self.intervals.get(time, (time, time))
        units, calendar = self.labels.get("time_units", ""), self.labels.get("time_calendar", "")
        return dates.date_of((start + end) / 2 if time == end else time, units, calendar)

    def stamp(self, time: float | None) -> Answer:
        return {"time": time} | ({"date": date} if time is not None and (date := self.date_of(time)) else {})

    def present(self) -> float | None:
        """The time that its data is of, which can be a step before or after the view's."""
        time = self.information.GetTime() if self.information.GetHasTime() else self.time
        return min(max(time, self.times[0]), self.times[-1]) if self.times else None

    def at_each(self, times: list[float], question: Callable[[], Any]) -> Iterator[Any]:
        for index, time in enumerate(times):
            events.progress(f"time {time:g}", index / len(times))
            self.go_to(time)
            yield question()
