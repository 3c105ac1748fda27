"""Fits a case's data to the task: the names of its files and its arrays, and its time."""

import dataclasses
import glob
import operator
import os
import re
from typing import Any

from paraview import servermanager, simple

from ..case import about
from ..caveats import Caveat, caveat
from ..opening import opener
from ..source import Source, files_of, set_scene_time, strings_in
from .wrapping import Function


def rename_arrays(data: Any, names: dict[str, list[str]]) -> None:
    if data.IsA("vtkCompositeDataSet"):
        blocks = data.NewIterator()
        blocks.InitTraversal()
        while not blocks.IsDoneWithTraversal():
            rename_arrays(blocks.GetCurrentDataObject(), names)
            blocks.GoToNextItem()
    groups: list[Any] = [data.GetAttributesAsFieldData(kind) for kind in range(data.NUMBER_OF_ATTRIBUTE_TYPES)]
    for arrays in filter(bool, groups):
        for wanted, others in names.items():
            found = next(filter(None, map(arrays.GetAbstractArray, others)), None)
            if found and not arrays.HasArray(wanted):
                found.SetName(wanted)


class CaseReaders:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.readers: list[Any] = []
        self.read: set[str] = set()
        self.unreadable: set[str] = set()
        self.bounds: list[float] = []
        self.most_times = 0
        self.hints: list[str] = []
        self.caveats: list[Caveat] = []
        servermanager.ProxyManager().SMProxyManager.AddObserver("RegisterEvent", self.note_registration, -1.0)

    def stand_in_for(self, path: str) -> str:
        """Where a case lacks the file that the original has, it may have a series of that name."""
        stem, extension = os.path.splitext(path)
        if os.path.exists(path) or "*" in path:
            return path
        indexes = [
            other for other in sorted(glob.glob(glob.escape(stem) + ".*")) if other.endswith((".pvd", ".series"))
        ]
        series = [
            one for one in glob.glob(f"{glob.escape(stem)}*{extension}") if re.match(r"[._-]?\d", one[len(stem) :])
        ]
        if not (indexes or series):
            return path
        chosen = indexes[0] if indexes else f"{stem}*{extension}"
        self.hints.append(f"It has no {os.path.basename(path)}, so {os.path.basename(chosen)} was opened.")
        return chosen

    def opening_for(self, request: opener.Request, located: Function) -> opener.Opening:
        paths = tuple(self.stand_in_for(located(path)) for path in request.paths)
        return opener.Opening(dataclasses.replace(request, paths=paths))

    def times(self) -> list[float]:
        return sorted({float(time) for reader in self.readers for time in strings_in(reader, "TimestepValues")})

    def chosen_time(self, recorded: float, is_last: bool) -> float:
        wanted, times = "last" if is_last and self.job["time"] is None else self.job["time"], self.times()
        if isinstance(wanted, str):
            return (times[0] if wanted == "first" else times[-1]) if times else recorded
        time = recorded if wanted is None else float(wanted)
        if times and not any(abs(step - time) <= 1e-6 * abs(time) for step in times):
            text = f"it has no step at the time {time:g}; its steps are from {times[0]:g} to {times[-1]:g}"
            self.caveats.append(caveat("missing_time", text))
        return time

    def go_to_chosen_time(self, *_: Any) -> None:
        if self.job["time"] is not None and self.times():
            simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
            set_scene_time(self.chosen_time(0, False))

    def note_output(self, reader: Any, algorithm: Any) -> None:
        self.read.update(map(os.path.abspath, files_of(reader)))
        outputs = list(filter(bool, map(algorithm.GetOutputDataObject, range(algorithm.GetNumberOfOutputPorts()))))
        if not any(data.GetNumberOfElements(data.POINT) + data.GetNumberOfElements(data.ROW) for data in outputs):
            self.unreadable.update(map(os.path.basename, files_of(reader)))
        for data in outputs:
            rename_arrays(data, self.job["rename"])
            bounds = [1.0, -1.0] * 3
            if hasattr(data, "GetBounds"):
                data.GetBounds(bounds)
            if bounds[0] <= bounds[1] and not self.bounds:
                self.bounds = bounds

    def note_registration(self, *_: Any) -> None:
        for reader in (one.SMProxy for one in simple.GetSources().values()):
            if reader not in self.readers and not reader.GetProperty("Input") and files_of(reader):
                self.readers.append(reader)
                reader.GetClientSideObject().AddObserver(
                    "EndEvent", lambda algorithm, _, reader=reader: self.note_output(reader, algorithm)
                )
                reader.UpdatePipelineInformation()
                self.most_times = len(self.times())
                self.go_to_chosen_time()

    def note_used(self, sources: list[Any]) -> None:
        """A part that is not loaded is read by a copy of the reader, which is not watched."""
        for source in sources:
            self.read.update(map(os.path.abspath, files_of(Source((source, 0)).reader)))

    def update(self, original: Function, proxy: Any, time: float | None = None) -> Any:
        """Without a time, a reader would take its first."""
        is_chosen = time is None and self.job["time"] is not None and self.times()
        return original(proxy, simple.GetTimeKeeper().Time if is_chosen else time)

    def find_source(self, original: Function, name: str) -> Any:
        """A reader is named after the case's file."""
        spellings = [name, *(name.replace(old, new) for a, b in self.job["names"] for old, new in ((a, b), (b, a)))]
        return next(filter(None, map(original, spellings)), None)

    def settings(self) -> dict[str, Any]:
        """Those of the first data that is the case's own, as `post.about` gives them."""
        home = self.job["path"]
        own = (
            reader
            for reader in self.readers
            if any(os.path.abspath(file).startswith(home) for file in files_of(reader))
        )
        if not home or not (case := next((about((reader, 0)) for reader in own), None)):
            return {}
        is_flat = {"empty", "wedge"} & set(case["parts"].values()) or any(
            map(operator.eq, self.bounds[::2], self.bounds[1::2])
        )
        return dict(case["settings"]) | {"dimension": 2 if is_flat else 3}
