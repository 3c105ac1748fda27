"""Puts a view into matplotlib axes."""

from typing import Any

import numpy
from matplotlib import cm, colors, image, patheffects

from .. import events
from ..conventions import RESCALING
from ..source import Source
from .charts import draw_chart
from .colors import Legend, legends_of
from .framing import Framing, data_displays, framing_of
from .labels import background_of, offset_of_label
from .proxies import source_of, state_of
from .rendering import render

DPI_OF_A_CALL = 600
MOST_PIXELS = 16e6


class ViewImage(image.AxesImage):  # type: ignore[misc]
    """Holds the view as it was. If a file needs more pixels, and the view is still the same, it renders it again."""

    def __init__(self, axes: Any, view: Any, framing: Framing) -> None:
        super().__init__(axes, origin="lower", interpolation="antialiased")
        self.view, self.framing, self.dpi = view, framing, 0.0
        self.state: list[Any] = []  # The view's, if it may be rendered again.
        self.enlargement = 1.0

    def width_in_inches(self) -> float:
        left, right = self.axes.transData.transform(self.framing.box.reshape(2, 2).T * self.framing.signs())[:, 0]
        return float(abs(right - left) / self.figure.dpi)

    def render(self, dpi: float) -> None:
        inches = self.width_in_inches()
        self.dpi = min(dpi, (MOST_PIXELS / self.framing.aspect()) ** 0.5 / inches)
        pixels, box = render(self.view, self.framing, inches * self.dpi, self.dpi, background_of(self.axes))
        self.set_data(pixels)
        self._extent = (box * numpy.repeat(self.framing.signs(), 2)).tolist()  # set_extent would also set the limits.

    def make_image(self, renderer: Any, magnification: float = 1.0, unsampled: bool = False) -> Any:
        dpi = self.figure.dpi * magnification
        if (
            self.width_in_inches() * dpi > 1.1 * self.get_array().shape[1]
            and self.state
            and self.state == state_of(self.view)
        ):
            self.render(dpi)
        self.enlargement = self.width_in_inches() * dpi / self.get_array().shape[1]
        return super().make_image(renderer, magnification, unsampled)


class Panel(cm.ScalarMappable):  # type: ignore[misc]
    """A view in axes. `figure.colorbar(panel, label=panel.label)` draws its first color map; `maps` has all."""

    def __init__(self, axes: Any, framing: Framing, legends: list[Legend]) -> None:
        super().__init__(*((legends[0].norm, legends[0].colormap) if legends else (colors.Normalize(0, 1), None)))
        self.axes, self.framing, self.legends = axes, framing, legends
        self.label = legends[0].label if legends else ""

    @property
    def maps(self) -> list["Panel"]:
        return [Panel(self.axes, self.framing, [legend]) for legend in self.legends]

    def project(self, point: Any) -> Any:
        """Where a 3D point, or each of an array of them, lies in the coordinates of the axes."""
        return self.framing.on_plane(point) * self.framing.signs()

    def mark(self, point: Any, label: str = "", **style: Any) -> Any:
        """Rings a 3D point, also a hidden one, and labels it. `style` goes to `Axes.annotate`."""
        x, y = self.project(point)
        halo = [patheffects.withStroke(linewidth=2.2, foreground="white")]
        self.axes.plot(
            x,
            y,
            "o",
            ms=5,
            mfc="none",
            mec="black",
            mew=0.9,
            path_effects=halo,
            clip_on=False,
            scalex=False,
            scaley=False,
        )
        size = self.axes.xaxis.label.get_fontsize()
        dx, dy = style.get("xytext") or offset_of_label(self.axes, (x, y), label, size)
        usual = {
            "xytext": (dx, dy),
            "textcoords": "offset points",
            "fontsize": size,
            "ha": "right" if dx < 0 else "left",
            "va": "top" if dy < 0 else "bottom",
            "bbox": {"boxstyle": "square,pad=0.15", "facecolor": "white", "edgecolor": "none", "alpha": 0.85},
            "arrowprops": {"arrowstyle": "-", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3, "relpos": (dx < 0, dy < 0)},
        }
        return self.axes.annotate(label, (x, y), **usual | style) if label else None


def proxy_of(view: Any) -> Any:
    proxy = getattr(view, "SMProxy", None)
    if not proxy or not (
        proxy.IsA("vtkSMRenderViewProxy") or proxy.GetXMLName() in ("XYChartView", "XYPointChartView")
    ):
        raise TypeError(
            f"a render view or a line chart view is needed, and not {proxy.GetXMLName() if proxy else repr(view)}"
        )
    return proxy


def has_metres(source: Source) -> bool:
    is_rescaled = any(one.GetXMLName() in RESCALING for one in source.upstream())
    return source.case.get("family") == "openfoam" and not is_rescaled


def label_axes(axes: Any, view: Any, sides: list[int]) -> None:
    sources = [source_of(display) for display in data_displays(view)]
    is_in_metres = bool(sources) and all(map(has_metres, sources))
    names = [name + " (m)" * is_in_metres for name in "xyz"]
    if any(source.is_geographic() for source in sources):
        names = ["Longitude (°E)", "Latitude (°N)", "Level"]
    for axis, side in zip((axes.xaxis, axes.yaxis), sides):
        axis.set_label_text(axis.get_label_text() or names[side])


def lay_out(view: Any, axes: Any, frame: Any = framing_of) -> tuple[Panel | None, ViewImage | None]:
    """Does all but the rendering, so that the axes can get their size first. A chart is complete, and gives nothing."""
    proxy = proxy_of(view)
    proxy.Update()
    events.view_drawn(proxy)
    if not proxy.IsA("vtkSMRenderViewProxy"):
        draw_chart(proxy, axes)
        return None, None
    framing = frame(proxy)
    left, right, bottom, top = framing.box * numpy.repeat(framing.signs(), 2)
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    if sides := framing.axes():
        label_axes(axes, proxy, sides)
    else:
        axes.set_axis_off()
    picture = axes.add_image(ViewImage(axes, proxy, framing))
    picture.set_clip_path(axes.patch)
    picture.set_in_layout(False)
    return Panel(axes, framing, legends_of(proxy, data_displays(proxy))), picture


def draw(view: Any, axes: Any) -> Panel | None:
    panel, picture = lay_out(view, axes)
    if picture:
        axes.apply_aspect()
        picture.render(max(DPI_OF_A_CALL, axes.figure.dpi))
        picture.state = state_of(picture.view)
    return panel
