"""Lays out a figure once, and draws its panels again for each frame of a movie."""

import dataclasses
import math
from typing import Any, Iterator

import numpy
from paraview import servermanager

from .. import events
from ..errors import require
from ..source import Source
from . import encoding, page
from .framing import Framing, corners_of, data_displays, framing_of, whole_view
from .panels import proxy_of
from .proxies import Overrides, elements, held, source_of, value
from .rendering import render

WIDTH_MM, FONT_PT, DPI = 160, 10, 1280 / 160 * 25.4
FRAMES_OF_AN_ORBIT = 72
Maps = servermanager.vtkSMTransferFunctionProxy


def corners_shown(view: Any) -> Any:
    return numpy.reshape([corners_of(source_of(one).information.GetBounds()) for one in data_displays(view)], (-1, 3))


def orbiting(view: Any) -> Framing:
    """It holds all that is shown, from any side."""
    corners = corners_shown(view)
    framing, center = whole_view(view, corners[:0]), (corners.min(axis=0) + corners.max(axis=0)) / 2
    radius = float(numpy.linalg.norm(corners - center, axis=1).max()) or 1
    return Framing(
        center - 4 * radius * framing.forward,
        framing.right,
        framing.up,
        framing.forward,
        False,
        numpy.array([-1, 1, -1, 1]) / 15**0.5,
    )


def turned(framing: Framing, center: Any, axis: Any, angle: float) -> Framing:
    def turn(vector: Any) -> Any:
        along = axis * (axis @ vector)
        return along + (vector - along) * math.cos(angle) + numpy.cross(axis, vector) * math.sin(angle)

    directions = {name: turn(getattr(framing, name)) for name in ("right", "up", "forward")}
    return dataclasses.replace(framing, eye=center + turn(framing.eye - center), **directions)


def ranges_over(source: Source, display: Any, times: list[float]) -> Iterator[tuple[float, float]]:
    *_, association, name = elements(display, "ColorArrayName")
    colors = held(display, "LookupTable")[0]
    component = value(colors, "VectorComponent") if value(colors, "VectorMode") == 1 else -1
    for _ in source.at_each(times, lambda: None):
        if array := source.information.GetAttributeInformation(int(association)).GetArrayInformation(name):
            yield array.GetComponentRange(component if array.GetNumberOfComponents() > 1 else 0)


def widen_maps(views: list[Any], times: list[float], overrides: Overrides) -> None:
    """A map whose ends are those of its data at some time was set by ParaView, and then covers all times."""
    colored = [
        one
        for view in views
        for one in data_displays(view)
        if value(one, "ColorArrayName", "") and held(one, "LookupTable")
    ]
    for colors in dict.fromkeys(held(one, "LookupTable")[0] for one in colored):
        users = [(source_of(one), one) for one in colored if held(one, "LookupTable")[0] is colors]
        ranges = numpy.reshape(
            [ends for source, one in users for ends in ranges_over(source, one, [source.now, *times])], (-1, 2)
        )
        points = elements(colors, "RGBPoints")
        if not value(colors, "IndexedLookup") and all(
            numpy.isclose(ranges[:, end], points[at], rtol=1e-5).any() for end, at in ((0, 0), (1, -4))
        ):
            overrides.enter_context(overrides.while_set(colors, "RGBPoints", points, points))
            Maps.RescaleTransferFunction(colors, ranges[:, 0].min(), ranges[:, 1].max(), False)


def go_to(views: list[Any], time: float | None) -> None:
    """Only the views move, since the scene would draw all of its views for each time."""
    for view in views if time is not None else ():
        view.GetProperty("ViewTime").SetElement(0, time)
        view.UpdateVTKObjects()
        view.Update()


def frames_of(
    figure: Any, cells: list[page.Cell], moments: list[tuple[float | None, float]], label: Any
) -> Iterator[Any]:
    """Takes each frame's time and angle. What stays the same is drawn once."""
    pictures = [cell.picture for cell in cells if cell.picture]
    axes = [(one.view.GetActiveCamera().GetViewUp(), corners_shown(one.view).mean(axis=0)) for one in pictures]
    for artist in (*pictures, label):
        artist.set_animated(True)
        artist.set_visible(False)
    figure.canvas.draw()
    label.set_visible(True)
    still = figure.canvas.copy_from_bbox(figure.bbox)
    for number, (time, angle) in enumerate(moments):
        events.progress(f"frame {number + 1} of {len(moments)}", number / len(moments))
        figure.canvas.restore_region(still)
        canvas = numpy.asarray(figure.canvas.buffer_rgba())[::-1]
        go_to([picture.view for picture in pictures], time)
        for picture, (up, center) in zip(pictures, axes):
            left, bottom, right, top = (round(side) for side in picture.axes.bbox.extents)
            framing = turned(picture.framing, center, numpy.divide(up, numpy.linalg.norm(up)), angle)
            pixels = render(picture.view, framing, right - left, DPI, (1, 1, 1))[0][
                1 : top - bottom - 1, 1 : right - left - 1
            ]
            canvas[bottom + 1 : bottom + 1 + pixels.shape[0], left + 1 : left + 1 + pixels.shape[1], :3] = pixels
        label.set_text("" if time is None else f"t = {time:g}")
        figure.draw_artist(label)
        yield canvas[::-1]


def sampled(frames: Iterator[Any], count: int, samples: list[tuple[str, Any]]) -> Iterator[Any]:
    """Passes the frames on, and keeps four of them at half the size."""
    for number, frame in enumerate(frames):
        if number in (0, count // 3, 2 * count // 3, count - 1):
            samples.append((f"frame {number + 1}", frame[::2, ::2, :3].copy()))
        yield frame


def save(path: str, views: list[Any], fps: float, times: Any, orbit: bool, frames: int | None) -> None:
    encoding.require_encoder(path)
    require(
        0 < fps <= 240 and (frames is None or frames > 1),
        "a movie needs an `fps` from 0 to 240, and at least 2 `frames`",
    )
    drawn = [view for view in map(proxy_of, views) if view.IsA("vtkSMRenderViewProxy")]
    require(drawn and all(map(data_displays, drawn)), "a movie needs a render view that shows something")
    written = sorted({time for view in drawn for one in data_displays(view) for time in source_of(one).times})
    chosen = [float(time) for time in times] if times is not None else [] if orbit else written
    require(orbit or len(chosen) > 1, "the data has no times to play; orbit=True turns the camera around it")
    count = frames or (len(chosen) if len(chosen) > 1 else FRAMES_OF_AN_ORBIT)
    shown = [chosen[round(at * (len(chosen) - 1) / (count - 1))] if chosen else None for at in range(count)]
    with Overrides() as overrides:
        for view in drawn:
            overrides.callback(go_to, [view], value(view, "ViewTime"))
        if chosen:
            widen_maps(drawn, chosen, overrides)
            # What grows or moves is framed when it is largest.
            sizes = {}
            for time in (chosen[0], chosen[len(chosen) // 2], chosen[-1]):
                go_to(drawn, time)
                sizes[time] = sum(float(numpy.ptp(corners_shown(view), axis=0).sum()) for view in drawn)
            go_to(drawn, max(sizes, key=sizes.__getitem__))
        titles = ["t = 0" * bool(chosen)] + [""] * (len(views) - 1)  # The first keeps room for the time.
        with page.composed(
            views, WIDTH_MM / 25.4 + 1e-6, FONT_PT, DPI, None, titles, orbiting if orbit else framing_of
        ) as layout:
            first = layout.cells[0].axes
            first.set_title("(a)" * (len(views) > 1), loc="left", y=1)
            label = first.text(1, 1.01, "", transform=first.transAxes, ha="right", va="bottom")
            moments = [(time, 2 * math.pi * at / count * orbit) for at, time in enumerate(shown)]
            size = layout.page.canvas.get_width_height()
            samples: list[tuple[str, Any]] = []
            drawing = frames_of(layout.page, layout.cells, moments, label)
            encoding.write(path, sampled(drawing, count, samples), fps, size)
            events.movie_saved(samples, path)
