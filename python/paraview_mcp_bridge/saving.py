"""Stands around ParaView's functions that write files from C++, where no audit hook sees them.

Each file is announced so that it can be undone, becomes a result, and is judged if it is a picture.
"""

import contextlib
import json
import os
import pathlib
from typing import Any, Callable, Iterator

from paraview import servermanager, simple

from . import checks, figures, host, outputs, results, saved_figures
from .current_step import attempt

Function = Callable[..., Any]
FRAMES_OF_A_MOVIE = 6
KEPT_FOR_FRAMES = ("OverrideColorPalette", "FontScaling", "ImageResolution", "SeparatorWidth", "SeparatorColor")

keeps_widgets = False  # Whether the step has asked for them.


def keep_widgets(*_: Any, **__: Any) -> None:
    global keeps_widgets
    keeps_widgets = True


@contextlib.contextmanager
def without_widgets(views: list[Any]) -> Iterator[None]:
    """The window draws the active filter's 3D widget into a saved picture, which pvpython does not."""
    helper = servermanager.vtkSMPropertyHelper
    lists = [each for view in views if (each := view.SMProxy.GetProperty("HiddenRepresentations"))]
    held = [each.GetProxy(index) for each in lists for index in range(each.GetNumberOfProxies())]
    widgets = [proxy for proxy in held if proxy and proxy.IsA("vtkSMNewWidgetRepresentationProxyAbstract")]
    shown = [widget for widget in widgets if helper(widget, "Visibility", True).GetAsInt() and not keeps_widgets]

    def show(is_visible: int) -> None:
        for widget in shown:
            helper(widget, "Visibility").Set(is_visible)
            helper(widget, "Enabled", True).Set(is_visible)
            widget.UpdateVTKObjects()

    show(0)
    try:
        yield
    finally:
        show(1)


def target_of(view_or_layout: Any, params: dict[str, Any]) -> Any:
    return view_or_layout or params.get("view") or params.get("layout") or simple.GetActiveView()


def note_pictures(function: str, path: str, files: list[str], target: Any, params: dict[str, Any]) -> None:
    """Exports need the scene that a figure shows. The first of an animation's frames is the result for all."""
    manager, is_layout = servermanager.ProxyManager(), target.IsA("vtkSMViewLayoutProxy")
    views = figures.views_in(target)
    figures.pictured_views.update(manager.GetProxyName("views", view) or "" for view in views)
    figure = {
        "function": function,
        "path": path,
        "files": list(filter(os.path.isfile, files)),
        "target": manager.GetProxyName("layouts" if is_layout else "views", target),
        "size": list(target.GetSize() if is_layout else target.ViewSize),
        "options": {name: value for name, value in params.items() if name not in ("view", "layout")},
    }
    host.note_figure(json.dumps(figure, default=lambda value: value.tolist() if hasattr(value, "tolist") else None))
    results.note_file(path, [results.mark(views)], shown=files[0])


@contextlib.contextmanager
def saving_pictures(function: str, path: str, files: list[str], target: Any, params: dict[str, Any]) -> Iterator[None]:
    attempt(outputs.announce, files, outputs.asks_for_server(params))
    views = figures.views_in(target) if target else []
    for view in views:
        if view.IsA("vtkSMContextViewProxy"):  # A chart fits its axes to its data as it draws, one frame late.
            view.StillRender()
    with saved_figures.judged(views, files[-1]), without_widgets(views):
        yield
    attempt(note_pictures, function, path, files, target, params)


def save_screenshot(original: Function, filename: Any, viewOrLayout: Any = None, *rest: Any, **params: Any) -> Any:
    path = os.path.abspath(os.fsdecode(filename))
    with saving_pictures("SaveScreenshot", path, [path], target_of(viewOrLayout, params), params):
        return original(filename, viewOrLayout, *rest, **params)


def save_animation(
    original: Function, filename: Any, viewOrLayout: Any = None, scene: Any = None, *rest: Any, **params: Any
) -> Any:
    path, scene = os.path.abspath(os.fsdecode(filename)), scene or simple.GetAnimationScene()
    if scene.PlayMode != "Real Time" and (frames := outputs.frames_of(scene, params)):
        params.setdefault("FrameWindow", [frames[0], frames[-1]])  # Unless it is told which, 5.13 saves only the first.
    files = outputs.of_animation(path, scene, params)
    with saving_pictures("SaveAnimation", path, files, target_of(viewOrLayout, params), params):
        result = original(filename, viewOrLayout, scene, *rest, **params)
    is_here = not (servermanager.ActiveConnection.IsRemote() and outputs.asks_for_server(params))
    if path.lower().endswith(outputs.MOVIES) and is_here:
        if result is False or not os.path.exists(path):
            name = os.path.basename(path)
            raise RuntimeError(f"ParaView wrote no {name}, since it may lack that encoder. post.movie writes MP4")
        attempt(preview_movie, original, path, viewOrLayout, scene, params)
    return result


def preview_movie(save: Function, path: str, view_or_layout: Any, scene: Any, params: dict[str, Any]) -> None:
    """No reader of movies is at hand, so a few of its frames are drawn again."""
    frames = outputs.frames_of(scene, params)
    kept = {name: params[name] for name in KEPT_FOR_FRAMES if name in params}
    tiles = []
    for frame in sorted({frames[i * (len(frames) - 1) // (FRAMES_OF_A_MOVIE - 1)] for i in range(FRAMES_OF_A_MOVIE)}):
        file = pathlib.Path(host.scratch_file(f"frame-{frame}.png"))
        save(str(file), view_or_layout, scene, FrameWindow=[frame, frame], **kept)
        tiles += [(f"frame {frame}", written.read_bytes()) for written in file.parent.glob(file.stem + ".*")]
    figures.add(tiles, path)


def export_view(original: Function, filename: Any, view: Any = None, *rest: Any, **params: Any) -> Any:
    path, view = os.fsdecode(filename), view or simple.GetActiveView()
    attempt(outputs.announce, outputs.with_sidecars(path), outputs.asks_for_server(params))
    result = original(filename, view, *rest, **params)
    attempt(saved_figures.check_export, pathlib.Path(path), view, params)
    attempt(results.note_file, path, [results.mark([view])])
    return result


def save_other(original: Function, filename: Any, *rest: Any, **params: Any) -> Any:
    attempt(outputs.announce, [os.fsdecode(filename)], outputs.asks_for_server(params))
    result = original(filename, *rest, **params)
    attempt(checks.check_state_file, os.fsdecode(filename))
    return result


def update_pipeline(original: Function, proxy: Any, *args: Any, **params: Any) -> Any:
    """Updating a writer writes its files."""
    writer = proxy.SMProxy
    if not (writer.IsA("vtkSMWriterProxy") and writer.GetProperty("FileName")):
        return original(proxy, *args, **params)
    attempt(checks.check_precision, writer)
    attempt(lambda: outputs.announce(outputs.of_writer(writer), is_on_server=True))
    result = original(proxy, *args, **params)
    source = servermanager.vtkSMPropertyHelper(writer, "Input").GetAsProxy()
    attempt(lambda: results.note_file(outputs.of_writer(writer)[0], [results.mark([source])]))
    return result
