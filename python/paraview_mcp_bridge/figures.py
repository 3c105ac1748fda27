"""The pictures that a step makes, where they cannot be read from its files afterwards."""

import base64
import io
import os
import sys
import weakref
from typing import Any, Callable

from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkPNGWriter

from . import current_step

MOST_FIGURES = 9

_figures: list[dict[str, Any]] = []
pictured_views: set[str] = set()
saved_plots: "weakref.WeakSet[Any]" = weakref.WeakSet()  # The reply has a picture of each already.


def take() -> dict[str, list[Any]]:
    taken: dict[str, list[Any]] = {"figures": _figures[:], "pictured_views": sorted(pictured_views)}
    _figures.clear()
    pictured_views.clear()
    saved_plots.clear()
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
        value.savefig(buffer := io.BytesIO(), format="png", dpi=1400 / max(value.get_size_inches()))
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


def is_saved(value: object) -> bool:
    return any(value is plot for plot in saved_plots)


def add_value(value: object) -> None:
    if not is_saved(value) and (png := png_of(value)):
        add([("", png)])


def show_figures(*_: Any, **__: Any) -> None:
    """Puts matplotlib's figures into the reply."""
    for manager in sys.modules["matplotlib.pyplot"]._pylab_helpers.Gcf.get_all_fig_managers():
        add_value(manager.canvas.figure)
    current_step.hint("plt.show() opens no window in a step: the analyst does not see it. Use plt.savefig(path).")


def switch_backend(original: Callable[[Any], None], newbackend: Any) -> None:
    original(newbackend if isinstance(newbackend, str) else "agg")


def add_frames(frames: list[tuple[str, Any]], path: str) -> None:
    if current_step.is_running():
        add([(label, png_of(pixels)) for label, pixels in frames], os.path.abspath(path))


def views_in(target: Any) -> list[Any]:
    return list(simple.GetViewsInLayout(target)) if target.IsA("vtkSMViewLayoutProxy") else [target]
