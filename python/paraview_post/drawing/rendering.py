"""Renders a view at any size, and leaves it as it was."""

import dataclasses
import math
from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy

from .framing import Framing, data_displays
from .proxies import Helper, Overrides, displays_in, elements, held, legends_in, source_of, value

SCREEN_DPI = 96  # A line width of 1 is taken to mean one pixel at this resolution.
LONGEST_SIDE = 4096  # Of one tile.


def aim_camera(view: Any, framing: Framing, overrides: Overrides) -> None:
    camera = view.GetActiveCamera()
    kept = {
        name: getattr(camera, f"Get{name}")()
        for name in ("Position", "FocalPoint", "ViewUp", "ViewAngle", "ParallelScale")
    }

    def place(settings: dict[str, Any]) -> None:
        for name, setting in settings.items():
            getattr(camera, f"Set{name}")(setting)
        view.SynchronizeCameraProperties()

    view.SynchronizeCameraProperties()  # Else a change of any property would push an older camera.
    overrides.callback(place, kept)
    overrides.set(view, "CameraParallelProjection", int(framing.is_parallel))
    middle, half = framing.box.reshape(2, 2).mean(axis=1), (framing.box[3] - framing.box[2]) / 2
    eye, size = framing.eye, {"ViewAngle": 2 * math.degrees(math.atan(half))}
    if framing.is_parallel:
        eye, size = eye + (middle - framing.on_plane(eye)) @ [framing.right, framing.up], {"ParallelScale": half}
    place({"Position": eye, "FocalPoint": eye + framing.forward * camera.GetDistance(), "ViewUp": framing.up} | size)


def leave_only_data(view: Any, framing: Framing, overrides: Overrides) -> None:
    widgets = [
        one for one in held(view, "HiddenRepresentations") if one.IsA("vtkSMNewWidgetRepresentationProxyAbstract")
    ]
    for proxy in widgets + legends_in(view) + (held(view, "AxesGrid") if framing.axes() else []):
        overrides.set(proxy, "Visibility", 0)
    for widget in widgets:
        overrides.set(widget, "Enabled", 0)
    for name in ("OrientationAxesVisibility", "CenterAxesVisibility", "CameraOrientationWidgetVisibility"):
        overrides.set(view, name, 0)


def is_plain_white(display: Any) -> bool:
    """Lines and points have no normals, so no light gives them the shades that show a white surface on paper."""
    is_shaded = value(display, "RenderLinesAsTubes") or value(display, "RenderPointsAsSpheres")
    is_white = not value(display, "ColorArrayName", "") and min(elements(display, "DiffuseColor") or [0]) > 0.9
    is_plain = value(display, "Representation") == "Surface" and not is_shaded
    return is_white and is_plain and not source_of(display).ask("has_surfaces")


def capture(view: Any, size: list[int], palette: str) -> Any:
    options = view.GetSessionProxyManager().NewProxy("misc", "SaveScreenshot")
    options.UnRegister(None)
    Helper(options, "View").Set(view)
    Helper(options, "OverrideColorPalette").Set(palette)
    Helper(options, "FontScaling").Set(1)  # "Do not scale fonts", since the view's PPI has done that.
    for index, side in enumerate(size):
        Helper(options, "ImageResolution").Set(index, side)
    options.UpdateVTKObjects()
    image = options.CaptureImage()
    Helper(options, "View").RemoveAllValues()
    if not image:
        raise RuntimeError("ParaView could not render the view")
    width, height, _ = image.GetDimensions()
    return vtk_to_numpy(image.GetPointData().GetScalars()).reshape(height, width, -1)[:, :, :3].copy()


def render(view: Any, framing: Framing, width: float, dpi: float, background: Any) -> tuple[Any, Any]:
    """Gives rows of RGB, the lowest first, and the box that they cover, which whole pixels may widen a little."""
    size = [max(2.0, width), max(2.0, width * framing.aspect())]
    with Overrides() as overrides:
        if not view.GetRenderWindow().IsA(
            "vtkGenericOpenGLRenderWindow"
        ):  # Without ParaView's window, it is free to grow.
            overrides.set(view, "ViewSize", *(math.ceil(side / math.ceil(max(size) / LONGEST_SIDE)) for side in size))
        # ParaView renders a larger picture in tiles, whose number must divide both of its sides.
        tiles = max(math.ceil(side / own) for side, own in zip(size, elements(view, "ViewSize")))
        pixels = [math.ceil(side / tiles) * tiles for side in size]
        middles, halves = (
            framing.box.reshape(2, 2).mean(axis=1),
            numpy.diff(framing.box)[::2] / 2 * numpy.divide(pixels, [width, width * framing.aspect()]),
        )
        framing = dataclasses.replace(framing, box=numpy.column_stack([middles - halves, middles + halves]).ravel())
        aim_camera(view, framing, overrides)
        leave_only_data(view, framing, overrides)
        overrides.set(view, "UseColorPaletteForBackground", 0)
        overrides.set(view, "BackgroundColorMode", 0)
        overrides.set(view, "Background", *background)
        overrides.set(view, "PPI", round(value(view, "PPI") * dpi / SCREEN_DPI))
        for display in displays_in(view):
            for name in ("LineWidth", "PointSize"):
                overrides.set(display, name, value(display, name) * dpi / SCREEN_DPI)
        for display in data_displays(view) if framing.is_flat else ():
            if value(display, "ColorArrayName", ""):  # Light would dim its colors, which must be the legend's.
                overrides.set(display, "Ambient", 1.0)
                overrides.set(display, "Diffuse", 0.0)
        is_light = sum(background) > 1.5
        is_over_colors = framing.is_flat and any(value(one, "ColorArrayName", "") for one in data_displays(view))
        for display in filter(is_plain_white, data_displays(view) if is_light and not is_over_colors else ()):
            overrides.set(display, "Diffuse", 0.0)
        picture = capture(view, pixels, "WhiteBackground" if is_light else "BlackBackground")
    return picture, framing.box
