"""Shows new data so that its first picture tells something: values with a legend, face on, and a volume by a slice."""

import math
from typing import Any

from paraview import simple

from ..source import Source, arrays_in

FAVOURITES = ["p", "pressure", "pres", "u", "velocity", "t", "temperature", "temp"]
THIN = 0.11  # A 2D case of OpenFOAM's is one cell thick, which is often a tenth of its height.


def is_bookkeeping(name: str) -> bool:
    word = name.lower()
    is_id = name.endswith(("Id", "Ids", "ID")) or word == "ids" or word.endswith("_id")
    return is_id or word.startswith(("vtk", "rgb")) or "normal" in word or "coord" in word


def most_telling_array(information: Any) -> tuple[str, str] | None:
    """The association and the name of the array that is likeliest to be of interest, if any varies."""
    varying = []
    for association, index in (("POINTS", 0), ("CELLS", 1)):
        for array in arrays_in(information, index):
            low, high = array.GetComponentRange(-1 if array.GetNumberOfComponents() > 1 else 0)
            if low < high and not is_bookkeeping(array.GetName()):
                varying.append((association, array.GetName()))
    ranks = {name: rank for rank, name in enumerate(FAVOURITES)}
    return min(varying, key=lambda pair: ranks.get(pair[1].lower(), len(ranks))) if varying else None


def thin_axis_of(data: Source, bounds: list[float]) -> list[float] | None:
    sizes = [high - low for low, high in zip(bounds[::2], bounds[1::2])]
    for axis, side in ((2, [0.0, 0, 1]), (1, [0.0, -1, 0]), (0, [1.0, 0, 0])):
        if sizes[axis] <= THIN * min(sizes[axis - 1], sizes[axis - 2]) or (
            data.is_slab() and data.ask("is_one_layer", axis=axis)
        ):
            return side
    return None


def show(source: Any, is_alone: bool) -> None:
    """Unless it is alone in the pipeline, the camera keeps its direction, and color maps keep their ranges or grow."""
    view, data = simple.GetActiveViewOrCreate("RenderView"), Source(source)
    display, information = simple.Show(source, view), data.information
    bounds = information.GetBounds()
    if all(map(math.isfinite, bounds)) and bounds[0] <= bounds[1]:
        is_image = information.DataSetTypeIsA("vtkImageData") and not information.IsCompositeDataSet()
        extent = information.GetExtent()
        is_volume = is_image and all(low < high for low, high in zip(extent[::2], extent[1::2]))
        is_photograph = (
            is_image and not is_volume and any(one.GetNumberOfComponents() > 1 for one in arrays_in(information, 0))
        )
        array = None if is_photograph else most_telling_array(information)
        if array:
            color(display, array, is_alone)
            if is_volume or display.Representation == "Outline":
                display.SetRepresentationType("Slice" if is_volume else "Surface")
            display.SetScalarBarVisibility(view, True)
        if is_alone:
            side = data.ask("image_axes")[2] if is_volume and array else thin_axis_of(data, bounds)
            up = [0, 0, 1] if side and abs(side[2]) < 0.7 else [0, 1, 0]
            view.ResetActiveCameraToDirection(*(0.0 - part for part in side or [0.6, 0.5, 1]), *up)
    simple.ResetCamera(view)


def color(display: Any, array: tuple[str, str], is_alone: bool) -> None:
    if is_alone:
        simple.ColorBy(display, array)
    else:
        display.SetScalarColoring(array[1], int(array[0] == "CELLS"))
        display.RescaleTransferFunctionToDataRange(True, False)
