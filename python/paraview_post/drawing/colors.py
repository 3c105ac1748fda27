"""ParaView's color maps, as matplotlib's."""

import dataclasses
from typing import Any

import numpy
from matplotlib import colors, scale, ticker

from .. import units
from ..conventions import Conventions
from ..naming import Arrays
from .proxies import elements, held, legends_in, source_of, value

SAMPLES = 256


@dataclasses.dataclass
class Legend:
    key: int  # The same for the same map.
    colormap: Any
    norm: Any
    label: str


class CategoryScale(scale.LinearScale):  # type: ignore[misc]
    def __init__(self, names: list[str]) -> None:
        super().__init__(None)
        self.names = names

    def set_default_locators_and_formatters(self, axis: Any) -> None:
        axis.set_major_locator(ticker.FixedLocator(range(len(self.names))))
        axis.set_major_formatter(ticker.FixedFormatter(self.names))


def color_of(function: Any, number: float) -> list[float]:
    function.GetColor(number, rgb := [0.0] * 3)
    return rgb


def categories_of(proxy: Any) -> tuple[Any, Any]:
    notes, rgb = (
        elements(proxy, "Annotations"),
        numpy.reshape(elements(proxy, "IndexedColors") or elements(proxy, "NanColor"), (-1, 3)),
    )
    names = [(name or number).replace("$", r"\$") for number, name in zip(notes[::2], notes[1::2])] or [""]
    norm = colors.Normalize(-0.5, len(names) - 0.5)
    norm._scale = CategoryScale(names)  # A colorbar takes its ticks from there.
    return colors.ListedColormap(rgb[numpy.arange(len(names)) % len(rgb)]), norm


def numbers_of(proxy: Any, values: tuple[float, float]) -> tuple[Any, Any]:
    function, points = proxy.GetClientSideObject(), elements(proxy, "RGBPoints")
    function.Build()
    low, high = points[0], points[-4]
    norm = colors.LogNorm(low, high) if value(proxy, "UseLogScale") and low > 0 else colors.Normalize(low, high)
    count = value(proxy, "NumberOfTableValues") if value(proxy, "Discretize") else SAMPLES
    colormap = colors.ListedColormap(
        [color_of(function, float(norm.inverse(share))) for share in (numpy.arange(count) + 0.5) / count]
    )
    own = {
        side: elements(proxy, f"{side}RangeColor") if value(proxy, f"Use{side}RangeColor") else None
        for side in ("Below", "Above")
    }
    colormap = colormap.with_extremes(bad=elements(proxy, "NanColor"), under=own["Below"], over=own["Above"])
    slack = 1e-3 * (high - low)
    is_under, is_over = bool(own["Below"] or values[0] < low - slack), bool(own["Above"] or values[1] > high + slack)
    colormap.colorbar_extend = [["neither", "max"], ["min", "both"]][is_under][is_over]
    return colormap, norm


def label_of(view: Any, display: Any, proxy: Any, component: str) -> str:
    """The title that the view's own legend was given, or else the array's name, with its unit."""
    array = str(value(display, "ColorArrayName"))
    titles = [value(legend, "Title", "") for legend in legends_in(view) if held(legend, "LookupTable") == [proxy]]
    if titles and titles[0] not in ("", array):
        return str(titles[0])
    source = source_of(display)
    dimensions = Conventions(source, Arrays(source), {"density": None}).dimensions_of(array)
    unit = units.in_words(dimensions) if dimensions else source.labels.get(f"{array}_units")
    return f"{array} {component}".strip().replace("$", r"\$") + (f" ({unit})" if unit else "")


def legends_of(view: Any, displays: list[Any]) -> list[Legend]:
    """One for each map that colors something."""
    uses: dict[int, list[tuple[Any, Any]]] = {}
    for display in displays:
        name, association = value(display, "ColorArrayName", ""), (elements(display, "ColorArrayName") + ["0"] * 4)[3]
        array = name and source_of(display).information.GetArrayInformation(name, int(association or 0))
        is_mapped = value(display, "MapScalars") and value(display, "Representation") != "Outline"
        for proxy in held(display, "LookupTable") if (array or name == "vtkBlockColors") and is_mapped else ():
            uses.setdefault(proxy.GetGlobalID(), []).append((display, array))
    return [legend_of(view, key, users) for key, users in uses.items()]


def legend_of(view: Any, key: int, users: list[tuple[Any, Any]]) -> Legend:
    display, array = users[0]
    proxy = held(display, "LookupTable")[0]
    if value(proxy, "IndexedLookup") or not array:
        return Legend(key, *categories_of(proxy), label_of(view, display, proxy, ""))
    index = (
        0
        if array.GetNumberOfComponents() == 1
        else value(proxy, "VectorComponent")
        if value(proxy, "VectorMode")
        else -1
    )
    names = Arrays(source_of(display)).names_of(array)
    component = "" if len(names) == 1 else "magnitude" if index < 0 else names[index]
    ranges = numpy.array([array.GetComponentFiniteRange(index) for _, array in users])
    return Legend(key, *numbers_of(proxy, (ranges.min(), ranges.max())), label_of(view, display, proxy, component))
