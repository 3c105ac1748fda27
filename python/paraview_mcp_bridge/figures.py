"""The pictures that a step makes, where they cannot be read from its files afterwards."""

import base64
import contextlib
import io
import json
import os
import pathlib
import sys
from typing import Any, Callable, Iterator

from paraview import servermanager, simple
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkPNGWriter

from . import current_step, host, outputs

MOST_FIGURES = 9
FRAMES_OF_A_MOVIE = 6
KEPT_FOR_FRAMES = ("OverrideColorPalette", "FontScaling", "ImageResolution", "SeparatorWidth", "SeparatorColor")

_figures: list[dict[str, Any]] = []
_pictured_views: set[str] = set()
_keeps_widgets = False


def take() -> dict[str, list[Any]]:
    global _keeps_widgets
    _keeps_widgets = False
    taken: dict[str, list[Any]] = {"figures": _figures[:], "pictured_views": sorted(_pictured_views)}
    _figures.clear()
    _pictured_views.clear()
    return taken


def has_room() -> bool:
    return len(_figures) < MOST_FIGURES


def add(tiles: list[tuple[str, bytes]], path: str = "") -> None:
    if tiles and has_room():
        _figures.append({"path": path, "tiles": [(label, base64.b64encode(png).decode()) for label, png in tiles]})


def is_a(value: object, module: str, name: str) -> bool:
    """Without importing the module."""
    return module in sys.modules and issubclass(type(value), getattr(sys.modules[module], name))


def png_of(value: Any) -> bytes:
    """Nothing for a value that is no picture."""
    if is_a(value, "matplotlib.figure", "Figure"):
        value.savefig(buffer := io.BytesIO(), format="png", dpi=800 / max(value.get_size_inches()))
        return buffer.getvalue()
    if is_a(value, "PIL.Image", "Image"):
        value.convert("RGBA").save(buffer := io.BytesIO(), format="png")
        return buffer.getvalue()
    if is_a(value, "numpy", "ndarray") and value.dtype == "uint8" and value.ndim == 3 and value.shape[2] in (3, 4):
        from vtkmodules.util.numpy_support import numpy_to_vtk

        pixels, value = value, vtkImageData()
        value.SetDimensions(pixels.shape[1], pixels.shape[0], 1)
        value.GetPointData().SetScalars(numpy_to_vtk(pixels[::-1].reshape(-1, pixels.shape[2]), deep=True))
    scalars = value.GetPointData().GetScalars() if issubclass(type(value), vtkImageData) else None
    if not scalars or not scalars.IsA("vtkUnsignedCharArray") or value.GetDimensions()[2] != 1:
        return b""
    writer = vtkPNGWriter()
    writer.SetInputData(value)
    writer.WriteToMemoryOn()
    writer.Write()
    return bytes(memoryview(writer.GetResult()))


def add_value(value: object) -> None:
    if png := png_of(value):
        add([("", png)])


def show_figures(*_: Any, **__: Any) -> None:
    """Puts matplotlib's figures into the reply."""
    for manager in sys.modules["matplotlib.pyplot"]._pylab_helpers.Gcf.get_all_fig_managers():
        add_value(manager.canvas.figure)
    current_step.hint("plt.show() opens no window in a step: the analyst does not see it. Use plt.savefig(path).")


def switch_backend(original: Callable[[Any], None], newbackend: Any) -> None:
    original(newbackend if isinstance(newbackend, str) else "agg")


def keep_widgets(*_: Any, **__: Any) -> None:
    global _keeps_widgets
    _keeps_widgets = True


def views_in(target: Any) -> list[Any]:
    return list(simple.GetViewsInLayout(target)) if target.IsA("vtkSMViewLayoutProxy") else [target]


@contextlib.contextmanager
def without_widgets(views: list[Any]) -> Iterator[None]:
    """The window draws the active filter's 3D widget into a saved picture, which pvpython does not."""
    helper = servermanager.vtkSMPropertyHelper
    lists = [each for view in views if (each := view.SMProxy.GetProperty("HiddenRepresentations"))]
    held = [each.GetProxy(index) for each in lists for index in range(each.GetNumberOfProxies())]
    widgets = [proxy for proxy in held if proxy and proxy.IsA("vtkSMNewWidgetRepresentationProxyAbstract")]
    shown = [widget for widget in widgets if helper(widget, "Visibility", True).GetAsInt()]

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


def save(original: Callable[..., Any], filename: Any, viewOrLayout: Any = None, *rest: Any, **params: Any) -> Any:
    target = viewOrLayout or params.get("view") or params.get("layout") or simple.GetActiveView()
    with without_widgets(views_in(target) if target and not _keeps_widgets else []):
        result = original(filename, viewOrLayout, *rest, **params)
    current_step.attempt(note_saved, original.__name__, filename, target, *rest, **params)
    return result


def save_all_frames(
    original: Callable[..., Any], filename: Any, viewOrLayout: Any = None, scene: Any = None, *rest: Any, **params: Any
) -> Any:
    played = scene or simple.GetAnimationScene()
    if played.PlayMode != "Real Time" and (frames := outputs.frames_of(played, params)):
        params.setdefault("FrameWindow", [frames[0], frames[-1]])
    return original(filename, viewOrLayout, scene, *rest, **params)


def note_saved(function: str, filename: Any, target: Any, scene: Any = None, *_: Any, **params: Any) -> None:
    manager, is_layout, views = servermanager.ProxyManager(), target.IsA("vtkSMViewLayoutProxy"), views_in(target)
    files = [path := os.path.abspath(os.fsdecode(filename))]
    if function == "SaveAnimation":
        files = outputs.of_animation(path, scene or simple.GetAnimationScene(), params)
    _pictured_views.update(manager.GetProxyName("views", view) or "" for view in views)
    figure = {
        "function": function,
        "path": path,
        "files": list(filter(os.path.isfile, files)),
        "target": manager.GetProxyName("layouts" if is_layout else "views", target),
        "size": list(target.GetSize() if is_layout else target.ViewSize),
        "options": {name: value for name, value in params.items() if name not in ("scene", "view", "layout")},
    }
    host.note_figure(json.dumps(figure, default=lambda value: value.tolist() if hasattr(value, "tolist") else None))


def save_movie(original: Callable[..., Any], *args: Any, **params: Any) -> Any:
    result = original(*args, **params)
    path = os.fsdecode(args[0] if args else params["filename"])
    is_here = not (servermanager.ActiveConnection.IsRemote() and outputs.asks_for_server(params))
    if path.lower().endswith(outputs.MOVIES) and is_here and (result is False or not os.path.exists(path)):
        raise RuntimeError(
            f"ParaView wrote no {os.path.basename(path)}, since it may lack that encoder. post.movie writes MP4"
        )
    current_step.attempt(add_movie, original, *args, **params)
    return result


def add_movie(
    save: Callable[..., Any], filename: Any, viewOrLayout: Any = None, scene: Any = None, *_: Any, **params: Any
) -> None:
    """No reader of movies is at hand, so a few of its frames are drawn again."""
    if not os.fsdecode(filename).lower().endswith(outputs.MOVIES) or not os.path.exists(filename):
        return
    frames = outputs.frames_of(scene or simple.GetAnimationScene(), params)
    kept = {name: params[name] for name in KEPT_FOR_FRAMES if name in params}
    tiles = []
    for frame in sorted({frames[i * (len(frames) - 1) // (FRAMES_OF_A_MOVIE - 1)] for i in range(FRAMES_OF_A_MOVIE)}):
        file = pathlib.Path(host.scratch_file(f"{len(_figures)}-{frame}.png"))
        save(str(file), viewOrLayout, scene, FrameWindow=[frame, frame], **kept)
        tiles += [(f"frame {frame}", written.read_bytes()) for written in file.parent.glob(file.stem + ".*")]
    add(tiles, os.path.abspath(os.fsdecode(filename)))
