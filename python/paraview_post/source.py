"""A source of the pipeline, as something to ask questions of."""

import contextlib
import functools
from typing import Any, Callable, Iterator

from paraview import servermanager, simple

from . import dates, events
from .where_data_is import analyse

Answer = dict[str, Any]


def strings_in(proxy: Any, name: str) -> list[str]:
    prop = proxy.GetProperty(name)
    return [prop.GetElement(index) for index in range(prop.GetNumberOfElements())] if prop else []


def find_proxy(source: Any) -> tuple[Any, int]:
    manager = servermanager.ActiveConnection.Session.GetSessionProxyManager()
    if source is None:
        found = manager.GetSelectionModel("ActiveSources").GetCurrentProxy()
        if not found:
            raise ValueError("there is no active source; name one")
        return (found.GetSourceProxy(), found.GetPortIndex()) if found.IsA("vtkSMOutputPort") else (found, 0)
    if isinstance(source, str):
        if not (found := simple.FindSource(source)):
            names = [name for name, _ in servermanager.ProxyManager().GetProxiesInGroup("sources")]
            raise ValueError(f"there is no source '{source}'; there are: {', '.join(names[:20])}")
        return found.SMProxy, 0
    if isinstance(source, tuple):
        return source[0], source[1]
    if not isinstance(source, servermanager.SourceProxy):
        raise TypeError(f"a source, a filter or its name is needed, and not {source!r}")
    return source.SMProxy, source.Port


class Source:
    def __init__(self, source: Any) -> None:
        """Takes a source of `paraview.simple`, its name, a proxy with a port, or None for the active one."""
        self.proxy, self.port = find_proxy(source)
        self.name = str(self.proxy.GetSessionProxyManager().GetProxyName("sources", self.proxy) or "")
        self.now = self.time = float(
            servermanager.ParaViewPipelineController().FindTimeKeeper(self.proxy.GetSession()).Time
        )

    @property
    def information(self) -> Any:
        return self.proxy.GetDataInformation(self.port)

    def upstream(self) -> Iterator[Any]:
        """Itself, then its input, and so on."""
        proxy = self.proxy
        while proxy:
            yield proxy
            proxy = proxy.GetProperty("Input") and servermanager.vtkSMPropertyHelper(proxy, "Input").GetAsProxy()

    def go_to(self, time: float) -> None:
        self.time = time
        self.proxy.UpdatePipeline(time)

    def is_empty(self) -> bool:
        data = self.information
        return not data.GetNumberOfPoints() + data.GetNumberOfCells() + data.GetNumberOfRows()

    @contextlib.contextmanager
    def with_data(self, over_time: bool = False, at: float | None = None) -> Iterator["Source"]:
        """At the present time or, for a question about all times, at the first that has data if it has none."""
        try:
            self.go_to(self.now if at is None else at)
            for time in self.times() if over_time else ():
                if self.is_empty():
                    events.progress("", 0)
                    self.go_to(time)
            if self.is_empty():
                when = "at all times" if over_time else f"at the time {self.now:g}; over_time covers the others"
                raise ValueError(f"this source is empty {when}" if self.times() else "this source is empty")
            events.data_used([self.proxy])
            yield self
        finally:
            self.go_to(self.now)

    def ask(self, function: str, *others: "Source", **arguments: Any) -> Any:
        events.progress("", 0)
        for other in others:
            other.go_to(self.time)
            self.go_to(self.time)  # The other may have moved a reader that they share to another time.
        return analyse([(one.proxy, one.port) for one in (self, *others)], self.time, function, **arguments)

    @functools.cached_property
    def labels(self) -> dict[str, str]:
        """Units and the like, as the file gave them."""
        return dict(self.ask("labels"))

    def is_geographic(self) -> bool:
        return self.labels.get("coordinates_units") == "degrees"

    def times(self) -> list[float]:
        for proxy in self.upstream():
            if steps := proxy.GetProperty("TimestepValues"):
                if steps.GetNumberOfElements() or not proxy.GetProperty("Input"):
                    return [steps.GetElement(index) for index in range(steps.GetNumberOfElements())]
        return []

    def date_of(self, time: float) -> str | None:
        return dates.date_of(time, self.labels.get("time_units", ""), self.labels.get("time_calendar", ""))

    def stamp(self, time: float | None) -> Answer:
        return {"time": time} | ({"date": date} if time is not None and (date := self.date_of(time)) else {})

    def present(self) -> float | None:
        """The time that its data is of, which can be a step before or after the view's."""
        time, times = self.information.GetTime() if self.information.GetHasTime() else self.now, self.times()
        return min(max(time, times[0]), times[-1]) if times else None

    def at_all_times(self, question: Callable[[], Answer]) -> Iterator[Answer]:
        times = self.times()
        if not times:
            raise ValueError("this source has no time steps; leave out over_time")
        for index, time in enumerate(times):
            events.progress(f"time {time:g}", index / len(times))
            self.go_to(time)
            yield self.stamp(time) | question()
