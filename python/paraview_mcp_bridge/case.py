"""Runs a study's task for one case: its arrays' names, its time, and the color ranges that all cases share."""

import dataclasses
import glob
import json
import os
import re
import sys
from typing import Any, Callable

from paraview import servermanager, simple
from paraview_post import source
from paraview_post.caveats import Caveat, caveat
from paraview_post.opening import opener
from paraview_post.source import set_scene_time, strings_in

from . import case_files, compat, current_step, figures, host, namespace

Function = Callable[..., Any]
Maps = servermanager.vtkSMTransferFunctionProxy
Helper = servermanager.vtkSMPropertyHelper
LIBRARY_FOLDERS = ("site-packages", "dist-packages", sys.base_prefix + os.sep, sys.prefix + os.sep)


@dataclasses.dataclass
class Case:
    job: dict[str, Any]
    modules: set[str] = dataclasses.field(default_factory=lambda: set(sys.modules))
    search_path: list[str] = dataclasses.field(default_factory=lambda: sys.path[:])
    cameras: dict[int, Any] = dataclasses.field(default_factory=dict)
    readers: list[Any] = dataclasses.field(default_factory=list)
    fixed_maps: dict[int, list[float]] = dataclasses.field(default_factory=dict)
    widened_maps: dict[int, tuple[Any, list[float]]] = dataclasses.field(default_factory=dict)
    figures_saved: int = 0
    # The rest goes into the case's record.
    read: set[str] = dataclasses.field(default_factory=set)
    unreadable: set[str] = dataclasses.field(default_factory=set)
    bounds: list[float] = dataclasses.field(default_factory=list)
    time_steps: int = 0
    ranges: dict[str, list[float]] = dataclasses.field(default_factory=dict)
    caveats: list[Caveat] = dataclasses.field(default_factory=list)


_case: Case | None = None


def begin(job: dict[str, Any]) -> None:
    global _case
    _case = Case(job)
    _case.cameras = {view.GetGlobalID(): camera_of(view.SMProxy) for view in simple.GetRenderViews()}
    case_files.begin(job["folder"], job["allow_effects"], job["written_by_task"])
    os.chdir(job["working_folder"])


def end() -> None:
    """Hands the case's facts to the worker. The user's own modules may hold this case's data, so they are dropped."""
    global _case
    case, _case = _case, None
    assert case
    case_files.begin("", False, [])
    for name in sys.modules.keys() - case.modules:
        file = getattr(sys.modules[name], "__file__", None) or ""
        if file.endswith(".py") and not any(folder in file for folder in LIBRARY_FOLDERS):
            del sys.modules[name]
    sys.path[:] = case.search_path
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    facts = {name: getattr(case, name) for name in ("bounds", "time_steps", "ranges", "caveats")}
    host.ask(json.dumps(facts | {"read": sorted(case.read), "unreadable": sorted(case.unreadable)}))


def stand_in_for(path: str) -> str:
    """Where a case lacks the file that the original has, it may have a series or another format of that name."""
    stem, extension = os.path.splitext(path)
    if os.path.exists(path) or "*" in path:
        return path
    others = sorted(glob.glob(glob.escape(stem) + ".*"))
    indexes = [other for other in others if other.endswith((".pvd", ".series"))]
    series = [one for one in glob.glob(glob.escape(stem) + "*" + extension) if re.match(r"[._-]?\d", one[len(stem) :])]
    if indexes or series:
        chosen = indexes[0] if indexes else stem + "*" + extension
        current_step.hint(f"It has no {os.path.basename(path)}, so {os.path.basename(chosen)} was opened.")
        return chosen
    return path


def opening_for(request: opener.Request) -> opener.Opening:
    paths = tuple(stand_in_for(case_files.for_reading(path)) for path in request.paths)
    return opener.Opening(dataclasses.replace(request, paths=paths))


def open_data(path: str | list[str], show: bool | None = None, **options: Any) -> None:
    """For the steps and studies of the first release, which opened data at the time that the scene had."""
    paths, name = tuple([path] if isinstance(path, str) else path), options.pop("name", None)
    opening = opening_for(opener.Request(paths, **options))
    show = opening.first_reader != "CSVReader" if show is None else show
    namespace.shared.values["reader"] = opener.open_prepared(opening, show, name, goes_to_last_time=False)


def skip_draft(*_: Any, **__: Any) -> None:
    """Stands for a call that saves a figure which a later step saves again."""


def skip_render(view: Any = None) -> Any:
    for each in [view] if view else simple.GetViews():
        each.Update()
    return view or simple.GetActiveView()


def time_steps() -> list[float]:
    return sorted({time for reader in (_case.readers if _case else []) for time in times_of(reader)})


def times_of(reader: Any) -> list[float]:
    return [float(time) for time in strings_in(reader, "TimestepValues")]


def chosen_time(recorded: float) -> float:
    """The time that the study asks for, and else the one that was typed for the original."""
    wanted, times = _case.job["time"] if _case else None, time_steps()
    if isinstance(wanted, str):
        return (times[0] if wanted == "first" else times[-1]) if times else recorded
    time = recorded if wanted is None else float(wanted)
    if _case and times and not any(abs(step - time) <= 1e-6 * abs(time) for step in times):
        text = f"It has no step at the time {time:g}: its steps are from {times[0]:g} to {times[-1]:g}."
        _case.caveats.append(caveat("other_time", text))
    return time


def update(original: Function, proxy: Any, time: float | None = None) -> Any:
    is_chosen = time is None and _case and _case.job["time"] is not None and time_steps()
    return original(proxy, simple.GetTimeKeeper().Time if is_chosen else time)


def files_of(reader: Any) -> list[str]:
    return [os.path.abspath(file) for file in source.files_of(reader)]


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


def note_output(reader_index: int, algorithm: Any) -> None:
    if not _case:
        return
    _case.read.update(files_of(_case.readers[reader_index]))
    outputs: list[Any] = [algorithm.GetOutputDataObject(port) for port in range(algorithm.GetNumberOfOutputPorts())]
    if not any(data and data.GetNumberOfElements(data.POINT) + data.GetNumberOfElements(data.ROW) for data in outputs):
        _case.unreadable.update(map(os.path.basename, files_of(_case.readers[reader_index])))
    for data in filter(bool, outputs):
        rename_arrays(data, _case.job["rename"])
        bounds = [1.0, -1.0] * 3
        if hasattr(data, "GetBounds"):
            data.GetBounds(bounds)
        if bounds[0] <= bounds[1] and not _case.bounds:
            _case.bounds = bounds


def note_registration(_: Any, __: str) -> None:
    for reader in (one.SMProxy for one in simple.GetSources().values()) if _case else ():
        if _case and reader not in _case.readers and not reader.GetProperty("Input") and files_of(reader):
            _case.readers.append(reader)
            index = len(_case.readers) - 1
            reader.GetClientSideObject().AddObserver(
                "EndEvent", lambda algorithm, _, index=index: note_output(index, algorithm)
            )
            reader.UpdatePipelineInformation()
            _case.time_steps = len(time_steps())
            go_to_chosen_time()


def go_to_chosen_time() -> None:
    if _case and _case.job["time"] is not None and time_steps():
        simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        set_scene_time(chosen_time(0))


def watch_readers() -> None:
    servermanager.ProxyManager().SMProxyManager.AddObserver("RegisterEvent", note_registration, -1.0)


def assign(original: Function, proxy: Any, pname: str, arg: Any) -> None:
    prop = proxy.SMProxy.GetProperty(pname)
    if _case and prop and prop.FindDomain("vtkSMArraySelectionDomain") and isinstance(arg, (list, tuple)):
        arg = [*arg, *(other for name in arg for other in _case.job["rename"].get(name, []))]
    elif prop and pname.startswith("FileName"):
        place = case_files.for_writing if proxy.SMProxy.IsA("vtkSMWriterProxy") else case_files.for_reading
        arg = list(map(place, arg)) if isinstance(arg, (list, tuple)) else place(arg)
    original(proxy, pname, arg)
    if pname == "RGBPoints":
        fix_range(proxy)


def find_source(original: Function, name: str) -> Any:
    pairs = _case.job["names"] if _case else []
    spellings = [name, *(name.replace(old, new) for a, b in pairs for old, new in ((a, b), (b, a)))]
    return next(filter(None, map(original, spellings)), None)


def note_answer(answer: dict[str, Any]) -> None:
    if _case:
        _case.caveats += [one for one in answer["caveats"] if one not in _case.caveats]


def points_of(colors: Any) -> list[float]:
    return [float(number) for number in strings_in(colors, "RGBPoints")]


def range_of(colors: Any) -> list[float]:
    points = points_of(colors)
    return [points[0], points[-4]] if points else []


def fix_range(colors: Any, *_: Any) -> None:
    if _case:
        _case.fixed_maps[colors.GetGlobalID()] = range_of(colors.SMProxy)


def camera_of(view: Any) -> Any:
    return view.GetActiveCamera().GetPosition(), view.GetActiveCamera().GetFocalPoint()


def share_color_ranges(views: list[Any]) -> None:
    """Widens each map that the task has left to its data, until the figure is saved."""
    if not (case := _case):
        return
    for view in (view for view in views if view.IsA("vtkSMRenderViewProxy")):
        view.Update()
        if case.cameras.pop(view.GetGlobalID(), None) == camera_of(view):  # The window does this for the first source.
            view.ResetCamera()
        for display in compat.wrap(view).Representations:
            is_colored = display.GetProperty("ColorArrayName") and display.Visibility and display.ColorArrayName[1]
            colors = display.LookupTable.SMProxy if is_colored and display.LookupTable else None
            if not colors or Helper(colors, "IndexedLookup").GetAsInt():
                continue
            if case.fixed_maps.get(colors.GetGlobalID()) == range_of(colors):
                continue
            _, points = case.widened_maps.setdefault(colors.GetGlobalID(), (colors, points_of(colors)))
            set_points(colors, points)
            display.RescaleTransferFunctionToDataRange(True, False)
            key = f"{case.figures_saved} {display.ColorArrayName[1]}"
            own = case.ranges[key] = united(range_of(colors), case.ranges.get(key))
            Maps.RescaleTransferFunction(colors, *united(own, case.job["ranges"].get(key)), False)


def united(first: list[float], second: list[float] | None) -> list[float]:
    return [min(first[0], second[0]), max(first[1], second[1])] if second else first


def set_points(colors: Any, points: list[float]) -> None:
    Helper(colors, "RGBPoints").Set(points, len(points))
    colors.UpdateVTKObjects()


def end_figure(_: Any = None, fname: Any = "", *__: Any, **___: Any) -> None:
    if _case and case_files.is_path(fname):
        for colors, points in _case.widened_maps.values():
            set_points(colors, points)
        _case.widened_maps.clear()
        _case.figures_saved += 1


def save_view(original: Function, filename: Any, viewOrLayout: Any = None, *rest: Any, **params: Any) -> Any:
    target = viewOrLayout or params.get("view") or params.get("layout") or simple.GetActiveView()
    share_color_ranges([view.SMProxy for view in figures.views_in(target)] if target else [])
    try:
        return original(filename, viewOrLayout, *rest, **params)
    finally:
        end_figure()
