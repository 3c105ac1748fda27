"""Figures for a paper. The work is done in `drawing`."""

import importlib
import os
from typing import Any


def draw(view: Any, axes: Any) -> Any:
    """Draws a ParaView view into matplotlib axes, and gives what `figure.colorbar` takes.

    >>> from matplotlib.figure import Figure
    >>> display = Show(Contour(Wavelet(), ContourBy="RTData", Isosurfaces=[150, 200], ComputeScalars=1))
    >>> figure = Figure(layout="constrained")
    >>> panel = post.draw(GetActiveView(), figure.subplots())
    >>> bar = figure.colorbar(panel, label=panel.label)
    >>> note = panel.mark([0, 0, 0], "Center")

    The view is drawn as it is now, cropped to its content, on the figure's background and without ParaView's legends
    and widgets. A parallel view along an axis gets the data's coordinates. In any view, `panel.project(point)` gives
    a 3D point's place in the axes, and `panel.mark(point, label)` rings it. `panel.maps` has each color map, if there
    are several. A line chart view is redrawn as a plot, and gives None.
    """
    return importlib.import_module(".drawing.panels", __package__).draw(view, axes)


def figure(
    path: str | os.PathLike[str],
    views: Any,
    width_mm: float = 85,
    font_pt: float = 8,
    dpi: float = 300,
    *,
    columns: int | None = None,
    titles: list[str] | None = None,
) -> Any:
    """Saves one view or a list of them as a publication figure of an exact width, in PNG, PDF or SVG, at a given dpi.

    >>> display = Show(Contour(Wavelet(), ContourBy="RTData", Isosurfaces=[150, 200], ComputeScalars=1))
    >>> round(post.figure("isosurfaces.pdf", GetActiveView(), width_mm=85).get_figwidth() * 25.4)
    85

    Panels are cropped to their content and lettered, each color map gets one legend, and a line chart view becomes
    a vector plot. It gives the matplotlib Figure, whose `panels` are what `draw` gives. To add to it, draw into its
    `axes`, and call its `savefig`.
    """
    listed = list(views) if isinstance(views, (list, tuple)) else [views]
    page = importlib.import_module(".drawing.page", __package__)
    return page.save(os.fspath(path), listed, width_mm, font_pt, dpi, columns, titles or [])


def movie(
    path: str | os.PathLike[str],
    views: Any,
    fps: float = 12,
    times: Any = None,
    orbit: bool = False,
    frames: int | None = None,
) -> None:
    """Saves a video or an animation that plays in a talk, as MP4 or GIF: over time, or as an orbit of the camera.

    >>> display = Show(Cone())
    >>> post.movie("cone.gif", GetActiveView(), orbit=True, frames=3)

    It is 1,280 pixels wide and laid out as `figure` would, with the time above it. A color range that was left to the
    data covers all frames. `times` chooses the times, and `frames` how many there are. An MP4 needs `ffmpeg`.
    """
    listed = list(views) if isinstance(views, (list, tuple)) else [views]
    importlib.import_module(".drawing.movies", __package__).save(os.fspath(path), listed, fps, times, orbit, frames)
