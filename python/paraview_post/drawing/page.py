"""Lays out panels and their legends at an exact width, in inches."""

import contextlib
import dataclasses
import math
import os
import string
from typing import Any, Iterator

import matplotlib
import numpy
from matplotlib import figure, ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg

from .framing import framing_of
from .panels import Panel, ViewImage, lay_out

FORMATS = (".png", ".pdf", ".svg", ".eps", ".tif", ".tiff", ".jpg", ".jpeg")
AS_TEXT = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none", "savefig.bbox": None}
CHART_ASPECT, WIDE_ASPECT, TALLEST_ASPECT = 0.7, 0.4, 1.3
# In units of the font's size.
BAR_THICKNESS, BAR_GAP, PANEL_GAP, BORDER = 0.9, 0.7, 1.4, 0.25
LEFT, BOTTOM, RIGHT, TOP = range(4)


class Page(figure.Figure):  # type: ignore[misc]
    """Keeps its style for any later `savefig`, and then makes room for labels that were added."""

    style: dict[str, Any] = {}
    saved_layout: "Layout | None" = None

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with matplotlib.rc_context(self.style):
            if self.saved_layout:
                self.saved_layout.make_room()
            super().savefig(*args, **kwargs)


@dataclasses.dataclass
class Cell:
    axes: Any
    panel: Panel | None
    picture: ViewImage | None
    bars: list[Any] = dataclasses.field(default_factory=list)

    @property
    def aspect(self) -> float:
        return self.panel.framing.aspect() if self.panel else CHART_ASPECT


def style_for(font_pt: float, dpi: float) -> dict[str, Any]:
    sizes = ("font.size", "axes.labelsize", "axes.titlesize", "xtick.labelsize", "ytick.labelsize", "legend.fontsize")
    lines = {
        "axes.linewidth": 0.6,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "xtick.major.size": 2.5,
        "ytick.major.size": 2.5,
    }
    return (
        dict.fromkeys(sizes, font_pt)
        | lines
        | AS_TEXT
        | {
            "savefig.dpi": dpi,
            "axes.titlepad": 0.5 * font_pt,
            "axes.formatter.limits": (-3, 5),
            "axes.formatter.useoffset": False,
        }
    )


class Layout:
    def __init__(self, page: Page, cells: list[Cell], columns: int, font_pt: float) -> None:
        self.page, self.cells, self.columns, self.em = page, cells, columns, font_pt / 72
        self.rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
        # How far the ticks and labels of each axes reach beyond it, on each side. These guesses are then measured.
        self.margins: dict[Any, Any] = {axes: numpy.full(4, 2.5 * self.em) for axes in page.axes}

    def is_below(self, cell: Cell) -> bool:
        """A legend beside a panel that is this low would be too short."""
        return bool(cell.aspect * self.page.get_figwidth() / self.columns < 9 * self.em)

    def reach(self, cell: Cell) -> Any:
        """The margins of a panel together with its legends."""
        reach = self.margins[cell.axes].copy()
        side, across = (BOTTOM, [LEFT, RIGHT]) if self.is_below(cell) else (RIGHT, [BOTTOM, TOP])
        for bar in cell.bars:
            reach[side] += (BAR_GAP + BAR_THICKNESS) * self.em + self.margins[bar.ax][side]
            reach[across] = numpy.maximum(reach[across], self.margins[bar.ax][across] * (side == RIGHT))
        return reach

    def place(self) -> None:
        width, gap, border = self.page.get_figwidth(), PANEL_GAP * self.em, BORDER * self.em
        sides = [
            numpy.max([self.reach(cell) for cell in self.cells[at :: self.columns]], axis=0)
            for at in range(self.columns)
        ]
        free = (
            width - 2 * border - gap * (self.columns - 1) - sum(side[LEFT] + side[RIGHT] for side in sides)
        ) / self.columns
        if free < 2 * self.em:
            raise ValueError("the panels do not fit: give a larger width_mm, a smaller font_pt or fewer columns")
        boxes, y = [], border  # From the top.
        for row in self.rows:
            reach = numpy.max([self.reach(cell) for cell in row], axis=0)
            heights = [free * min(cell.aspect, TALLEST_ASPECT) for cell in row]
            pictured = [height for cell, height in zip(row, heights) if cell.panel]
            height = max(heights) if not pictured or max(pictured) < WIDE_ASPECT * free else max(pictured)
            x, y = border, y + reach[TOP]
            for cell, side, own in zip(row, sides, heights):
                size = (own / cell.aspect, own) if cell.panel else (free, height)
                boxes += self.boxes_of(cell, x + side[LEFT] + (free - size[0]) / 2, y, *size)
                x += side[LEFT] + free + side[RIGHT] + gap
            y += height + reach[BOTTOM] + gap
        total = y - gap + border
        self.page.set_size_inches(width, total)
        for axes, (left, top, across, down) in boxes:
            axes.set_position([left / width, 1 - (top + down) / total, across / width, down / total])
            axes.set_in_layout(True)

    def boxes_of(self, cell: Cell, left: float, top: float, width: float, height: float) -> list[tuple[Any, Any]]:
        boxes = [(axes, (left, top, width, height)) for axes in cell.axes.get_shared_x_axes().get_siblings(cell.axes)]
        side, thickness = BOTTOM if self.is_below(cell) else RIGHT, BAR_THICKNESS * self.em
        offset = self.margins[cell.axes][side]
        for bar in cell.bars:
            offset += BAR_GAP * self.em
            below = (left + 0.15 * width, top + height + offset, 0.7 * width, thickness)
            boxes.append((bar.ax, below if side == BOTTOM else (left + width + offset, top, thickness, height)))
            offset += thickness + self.margins[bar.ax][side]
        return boxes

    def measure(self) -> None:
        renderer = self.page.canvas.get_renderer()
        for axes in self.page.axes:
            twins = axes.get_shared_x_axes().get_siblings(axes)
            outer = matplotlib.transforms.Bbox.union([twin.get_tightbbox(renderer) for twin in twins])
            inner = axes.get_position(original=True).transformed(self.page.transFigure)
            self.margins[axes] = numpy.maximum((outer.extents - inner.extents) * [-1, -1, 1, 1], 0) / self.page.dpi

    def make_room(self) -> None:
        before = dict(self.margins)
        self.measure()
        if any((self.margins[axes] > margins + BORDER * self.em).any() for axes, margins in before.items()):
            self.place()

    def add_legends(self) -> None:
        """Each map gets one, at the last panel that uses it."""
        last = {panel.legends[0].key: (cell, panel) for cell in self.cells if cell.panel for panel in cell.panel.maps}
        for cell, panel in last.values():
            orientation = "horizontal" if self.is_below(cell) else "vertical"
            bar = self.page.colorbar(
                panel, cax=self.page.add_axes([0, 0, 0.1, 0.1]), label=panel.label, orientation=orientation
            )
            if isinstance(bar.locator, ticker.AutoLocator):
                bar.locator.set_params(nbins=5)
            cell.bars.append(bar)
            self.margins[bar.ax] = numpy.array([0, 3, 4, 0]) * self.em


@contextlib.contextmanager
def composed(
    views: list[Any],
    inches: float,
    font_pt: float,
    dpi: float,
    columns: int | None,
    titles: list[str],
    frame: Any = framing_of,
) -> Iterator[Layout]:
    """Gives the page with all but the views' pictures, while its style holds."""
    with matplotlib.rc_context(style := style_for(font_pt, dpi)):
        page = Page(figsize=(inches, inches), dpi=dpi, layout="none")
        page.style = style
        FigureCanvasAgg(page)
        cells = [Cell(axes := page.add_axes([0.1, 0.1, 0.8, 0.8]), *lay_out(view, axes, frame)) for view in views]
        for index, cell in enumerate(cells):
            letter = f"({string.ascii_lowercase[index % 26]})" if len(cells) > 1 else ""
            title = titles[index] if titles else cell.axes.get_title()
            cell.axes.set_title("")
            cell.axes.set_title(f"{letter} {title}".strip(), loc="left", y=1)
        most = 1 if any(cell.aspect < WIDE_ASPECT for cell in cells) else max(1, int(round(inches * 25.4) // 50))
        layout = Layout(
            page, cells, min(len(cells), columns or math.ceil(len(cells) / math.ceil(len(cells) / most))), font_pt
        )
        layout.add_legends()
        for _ in range(2):  # The ticks depend on the size of their axes.
            layout.place()
            layout.measure()
        layout.place()
        for cell in cells:
            cell.axes.apply_aspect()
        page.panels = [cell.panel for cell in cells]
        yield layout


def save(
    path: Any, views: list[Any], width_mm: float, font_pt: float, dpi: float, columns: int | None, titles: list[str]
) -> Page:
    extension = os.path.splitext(path)[1].lower()
    if extension not in FORMATS:
        raise ValueError(f"the path must end with one of {', '.join(FORMATS)}")
    if (
        not views
        or min(width_mm, font_pt, dpi, 1 if columns is None else columns) <= 0
        or len(titles) not in (0, len(views))
    ):
        raise ValueError("a figure needs views, a title for each or none, and sizes above 0")
    is_raster = extension not in (".pdf", ".svg", ".eps")
    inches = (round(width_mm / 25.4 * dpi) + 1e-3) / dpi if is_raster else width_mm / 25.4  # matplotlib rounds down.
    with composed(views, inches, font_pt, dpi, columns, titles) as layout:
        for cell in layout.cells:
            if cell.picture:
                cell.picture.render(dpi)
        layout.page.savefig(path)
    layout.page.saved_layout = layout
    return layout.page
