"""Gives the figures of all cases one color range, and each figure a picture for its sheet."""

import glob
import os
from typing import Any

from paraview import servermanager, simple

from ..source import strings_in
from .files import is_path, whole
from .wrapping import Function

Maps = servermanager.vtkSMTransferFunctionProxy
Helper = servermanager.vtkSMPropertyHelper
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif")


def points_of(colors: Any) -> list[float]:
    return [float(number) for number in strings_in(colors, "RGBPoints")]


def set_points(colors: Any, points: list[float]) -> None:
    Helper(colors, "RGBPoints").Set(points, len(points))
    colors.UpdateVTKObjects()


def range_of(colors: Any) -> list[float]:
    points = points_of(colors)
    return [points[0], points[-4]] if points else []


def united(first: list[float], second: list[float] | None) -> list[float]:
    return [min(first[0], second[0]), max(first[1], second[1])] if second else first


def camera_of(view: Any) -> Any:
    return view.GetActiveCamera().GetPosition(), view.GetActiveCamera().GetFocalPoint()


def preview_for(path: str) -> str:
    """A format that is no picture gets a hidden one beside it."""
    return (
        "" if path.lower().endswith(PICTURES) else os.path.join(os.path.dirname(path), f".{os.path.basename(path)}.png")
    )


def skip_render(_: Function, view: Any = None) -> Any:
    for each in [view] if view else simple.GetViews():
        each.Update()
    return view or simple.GetActiveView()


class CaseFigures:
    def __init__(self, shared_ranges: dict[str, list[float]], place: Function) -> None:
        """`place` gives the path in the case's folder for one that the task writes."""
        self.shared_ranges, self.place = shared_ranges, place
        self.own_ranges: dict[str, list[float]] = {}  # By the figure's number and the array's name.
        self.frames: dict[str, list[str]] = {}  # By the name that an animation was saved under.
        self.saved = 0
        self.time: float | None = None  # That of the last figure, if the data has times.
        self.cameras = {view.GetGlobalID(): camera_of(view.SMProxy) for view in simple.GetRenderViews()}
        self.fixed_maps: dict[int, list[float]] = {}
        self.widened_maps: dict[int, tuple[Any, list[float]]] = {}
        self.take_screenshot, self.has_views = simple.SaveScreenshot, bool(simple.GetViews())

    def active_view(self, original: Function) -> Any:
        return original() or (None if self.has_views else simple.CreateView("RenderView"))

    def fix_range(self, colors: Any) -> None:
        self.fixed_maps[colors.GetGlobalID()] = range_of(colors.SMProxy)

    def rescale(self, original: Function, colors: Any, *args: Any) -> Any:
        result = original(colors, *args)
        self.fix_range(colors)
        return result

    def share_ranges(self, view: Any) -> None:
        """Widens each map that the task has left to its data, until the figure is saved."""
        if not view.IsA("vtkSMRenderViewProxy"):
            return
        view.Update()
        keeper = simple.GetTimeKeeper()
        self.time = keeper.Time if strings_in(keeper.SMProxy, "TimestepValues") else None
        if self.cameras.pop(view.GetGlobalID(), None) == camera_of(view):  # The window does this for the first source.
            view.ResetCamera()
        for display in servermanager._getPyProxy(view).Representations:
            is_colored = display.GetProperty("ColorArrayName") and display.Visibility and display.ColorArrayName[1]
            colors = display.LookupTable.SMProxy if is_colored and display.LookupTable else None
            if not colors or Helper(colors, "IndexedLookup").GetAsInt():
                continue
            if self.fixed_maps.get(colors.GetGlobalID()) == range_of(colors):
                continue
            _, points = self.widened_maps.setdefault(colors.GetGlobalID(), (colors, points_of(colors)))
            set_points(colors, points)
            display.RescaleTransferFunctionToDataRange(True, False)
            key = f"{self.saved} {display.ColorArrayName[1]}"
            own = self.own_ranges[key] = united(range_of(colors), self.own_ranges.get(key))
            Maps.RescaleTransferFunction(colors, *united(own, self.shared_ranges.get(key)), False)

    def end_figure(self) -> None:
        for colors, points in self.widened_maps.values():
            set_points(colors, points)
        self.widened_maps.clear()
        self.saved += 1

    def save_view(self, original: Function, filename: Any, viewOrLayout: Any = None, *rest: Any, **params: Any) -> Any:
        target = viewOrLayout or params.pop("view", None) or params.pop("layout", None) or simple.GetActiveView()
        for view in simple.GetViewsInLayout(target) if target.IsA("vtkSMViewLayoutProxy") else [target]:
            self.share_ranges(view.SMProxy)
        outcome, path = original(self.place(filename), target, *rest, **params), whole(self.place(filename))
        if not os.path.exists(path):
            stem, extension = os.path.splitext(path)
            self.frames[os.path.basename(path)] = sorted(glob.glob(f"{glob.escape(stem)}*[0-9]{extension}"))
        elif preview := preview_for(path):
            self.take_screenshot(preview, target)
        self.end_figure()
        return outcome

    def save_plot(self, original: Function, figure: Any, fname: Any, *rest: Any, **params: Any) -> None:
        original(figure, fname := self.place(fname), *rest, **params)
        if is_path(fname):
            if os.path.exists(whole(fname)) and (preview := preview_for(whole(fname))):
                with open(preview, "wb") as file:
                    original(figure, file, format="png", dpi=150)
            self.end_figure()
