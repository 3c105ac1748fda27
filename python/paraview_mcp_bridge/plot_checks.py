"""Judges a matplotlib figure while it is saved, when each text has its real place and size."""

import contextlib
import dataclasses
import itertools
import re
import sys
import warnings
from typing import Any, Iterator

Finding = dict[str, str]
LEAST_POINTS = 5
MISSING_GLYPH = re.compile(r"Glyph (\d+) .*missing from|does not have a glyph for .*U\+([0-9a-fA-F]+)")


@dataclasses.dataclass
class DrawnText:
    name: str
    box: Any  # In points, as is the page.
    page: Any
    size: float
    is_upright: bool
    is_invisible: bool


def finding(rule: str, subject: str, text: str) -> Finding:
    return {"rule": rule, "subject": subject, "text": text}


def is_invisible(text: Any) -> bool:
    """Only on a plain background."""
    to_rgba, axes = sys.modules["matplotlib.colors"].to_rgba, text.axes
    is_in_axes = axes and axes.bbox.overlaps(text.get_window_extent())
    if (
        text.get_bbox_patch()
        or text.get_path_effects()
        or (is_in_axes and (axes.images or axes.collections or axes.patches))
    ):
        return False
    behind = (axes if is_in_axes else text.figure).get_facecolor()
    return bool(behind[3] == 1 and max(abs(a - b) for a, b in zip(to_rgba(text.get_color()), behind[:3])) < 0.15)


def covers_data(legend: Any, renderer: Any) -> bool:
    box, axes = legend.get_window_extent(renderer).padded(-0.04 * renderer.points_to_pixels(72)), legend.axes
    if not axes or not (box := box.intersection(box, axes.bbox)):
        return False
    lines = [line for line in axes.lines if line.get_visible() and line.get_transform() == axes.transData]
    paths = [axes.transData.transform_path(line.get_path()) for line in lines if line.get_linestyle() != "None"]
    dots = [line.get_xydata() for line in lines] + [
        each.get_offsets() for each in axes.collections if each.get_offset_transform() == axes.transData
    ]
    return any(path.intersects_bbox(box, filled=False) for path in paths if len(path) > 1) or any(
        box.count_contains(axes.transData.transform(some)) for some in dots if len(some)
    )


class Watch:
    """Sees what is drawn. Of a figure that is drawn twice, to lay it out, the last time counts."""

    def __init__(self) -> None:
        self.texts: dict[int, DrawnText] = {}
        self.legends: dict[int, bool] = {}
        self.missing: list[str] = []

    def see_text(self, text: Any, renderer: Any) -> None:
        if not text.get_visible() or not text.get_text().strip() or text.get_alpha() == 0:
            return
        page = text.figure.figure
        in_points = page.dpi_scale_trans.inverted() + sys.modules["matplotlib.transforms"].Affine2D().scale(72)
        box = sys.modules["matplotlib.text"].Text.get_window_extent(text, renderer)
        if not (text.get_clip_on() and text.get_clip_box() and not text.get_clip_box().overlaps(box)):
            name, is_upright = repr(text.get_text()[:40]), text.get_rotation() % 90 == 0
            boxes = box.transformed(in_points), page.bbox.transformed(in_points)
            self.texts[id(text)] = DrawnText(name, *boxes, text.get_fontsize(), is_upright, is_invisible(text))

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        text_class, legend_class = sys.modules["matplotlib.text"].Text, sys.modules["matplotlib.legend"].Legend
        draw_text, draw_legend = text_class.draw, legend_class.draw

        def text_drawn(text: Any, renderer: Any) -> None:
            draw_text(text, renderer)
            self.see_text(text, renderer)

        def legend_drawn(legend: Any, renderer: Any) -> None:
            draw_legend(legend, renderer)
            self.legends[id(legend)] = legend.get_visible() and covers_data(legend, renderer)

        text_class.draw, legend_class.draw = text_drawn, legend_drawn
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.filterwarnings("always", "Glyph")
                yield
        finally:
            text_class.draw, legend_class.draw = draw_text, draw_legend
        for warning in caught:
            if match := MISSING_GLYPH.search(str(warning.message)):
                self.missing.append(chr(int(match[1]) if match[1] else int(match[2], 16)))
            else:
                warnings.showwarning(warning.message, warning.category, warning.filename, warning.lineno)

    def findings(self, figure: Any, file: str) -> list[Finding]:
        def about(rule: str, names: list[str], fault: str) -> list[Finding]:
            listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
            return [finding(rule, file, f"In {file}, {fault.format(listed)}")] if names else []

        texts = [text for text in self.texts.values() if text.page.overlaps(text.box)]
        gone = [
            text.name
            for text in self.texts.values()
            if not text.page.padded(1.5).contains(*text.box.min) or not text.page.padded(1.5).contains(*text.box.max)
        ]
        small = [text for text in texts if text.size < LEAST_POINTS]
        pairs = itertools.combinations([text for text in texts if text.is_upright][:400], 2)
        overlaps = [
            f"{a.name} and {b.name}"
            for a, b in pairs
            if overlap(a.box, b.box) and (a.name, a.box.bounds) != (b.name, b.box.bounds)
        ]
        blurred = [image for axes in figure.axes for image in axes.images if getattr(image, "enlargement", 1) > 1.5]
        return [
            *about(
                "text_cut_off",
                gone,
                "text is cut off: {}. Save with bbox_inches='tight', enlarge the figure, or shorten it.",
            ),
            *about("text_overlap", overlaps, "texts overlap: {}."),
            *about(
                "text_too_small",
                [f"{text.name} has {text.size:.1f} pt" for text in small],
                "text is too small to print: {}.",
            ),
            *about(
                "low_contrast",
                [text.name for text in texts if text.is_invisible],
                "text has the color of its background: {}.",
            ),
            *about(
                "missing_character",
                sorted(set(self.missing)),
                "the font lacks {}. Write it as mathtext, or choose another font.",
            ),
            *about(
                "legend_over_data",
                ["it"] * any(self.legends.values()),
                "a legend lies over the data. Move {} with loc or bbox_to_anchor.",
            ),
            *about(
                "bitmap",
                [f"{image.enlargement:.1f}×" for image in blurred],
                "a view that has changed since post.draw is enlarged {}. Give the figure its final size and dpi first.",
            ),
        ]


def overlap(a: Any, b: Any) -> bool:
    """A text's box has room above and below its letters."""
    shared = a.intersection(a, b)
    return bool(shared) and min(shared.width, shared.height) > max(1.0, 0.3 * min(*a.size, *b.size))
