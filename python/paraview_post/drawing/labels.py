"""Finds a place for a label, at which it hides little of the picture."""

import itertools
from typing import Any

import numpy

DISTANCES = (14, 26, 40)  # In points.


def background_of(axes: Any) -> tuple[float, float, float]:
    """The color that is seen behind what the axes hold."""
    colors = [axes.get_facecolor()] * axes.axison + [axes.figure.get_facecolor(), (1, 1, 1, 1)]
    red, green, blue, _ = next(color for color in colors if color[3])
    return red, green, blue


def offset_of_label(axes: Any, place: Any, text: str, font_size: float) -> tuple[float, float]:
    """From the place to the label's nearest corner, in points. Of equally good offsets, the shortest wins."""
    lines = text.split("\n")
    size = numpy.array([0.6 * max(map(len, lines)), 1.2 * len(lines)]) * font_size
    axes_size = axes.bbox.size * 72 / axes.figure.dpi
    start = axes.transLimits.transform(place) * axes_size
    pixels = numpy.asarray(axes.images[0].get_array())
    is_drawn = abs(pixels[:, :, :3] - 255 * numpy.array(background_of(axes))).max(axis=2) > 8
    grid = numpy.array(list(itertools.product(numpy.linspace(0, 1, 12), numpy.linspace(0, 1, 4))))

    def cost(offset: tuple[float, float]) -> float:
        """Leaving the axes is worse than hiding the data, and worst to the left or below, where the ticks are."""
        shares = (start + offset + grid * size * numpy.sign(offset)) / axes_size
        inside = shares[((shares >= 0) & (shares < 1)).all(axis=1)]
        columns, rows = (inside * is_drawn.shape[::-1]).astype(int).T
        over_ticks = (shares < 0).any(axis=1).sum()
        return float(50 * over_ticks + 3 * (len(shares) - len(inside)) + is_drawn[rows, columns].sum())

    return min(((distance * x, distance * y) for distance in DISTANCES for y in (1, -1) for x in (1, -1)), key=cost)
