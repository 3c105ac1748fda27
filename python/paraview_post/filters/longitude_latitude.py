"""Makes a map of a NetCDF grid: x and y in degrees, z as the file's levels, and each value in the cell around it."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .blocks import set_label, set_numbers


def extent_of_cells(extent: list[int], repeated: int) -> list[int]:
    return [end + (at % 2 == 1 and end > extent[at - 1]) - repeated * (at == 1) for at, end in enumerate(extent)]


def describe(algorithm: Any, repeated: int, **_: Any) -> None:
    whole = algorithm.GetInputInformation(0, 0).Get(Pipeline.WHOLE_EXTENT())
    algorithm.GetOutputInformation(0).Set(Pipeline.WHOLE_EXTENT(), extent_of_cells(whole, repeated), 6)


def request(algorithm: Any, **_: Any) -> None:
    information = algorithm.GetInputInformation(0, 0)
    information.Set(Pipeline.UPDATE_EXTENT(), information.Get(Pipeline.WHOLE_EXTENT()), 6)
    information.Set(Pipeline.UPDATE_NUMBER_OF_PIECES(), 1)
    information.Set(Pipeline.UPDATE_PIECE_NUMBER(), 0)


def edges_around(centers: Any, given: list[float]) -> Any:
    """The file's own count if they fit. Else each cell reaches halfway to the next."""
    if len(centers) == 1:
        return centers
    if len(given) == len(centers) + 1 and (given[:-1] <= centers + 1e-6).all() and (centers - 1e-6 <= given[1:]).all():
        return numpy.array(given, float)
    middles = (centers[1:] + centers[:-1]) / 2
    return numpy.concatenate([[2 * centers[0] - middles[0]], middles, [2 * centers[-1] - middles[-1]]])


def own_band(algorithm: Any, count: int) -> tuple[int, int]:
    """The longitudes that this rank keeps. VTK's own Crop would lose a flat grid's cell data."""
    wanted = algorithm.GetOutputInformation(0)
    pieces, piece = max(1, wanted.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())), wanted.Get(Pipeline.UPDATE_PIECE_NUMBER())
    return count * piece // pieces, count * (piece + 1) // pieces


def run(algorithm: Any, is_depth: bool, repeated: int, edges: list[list[float]]) -> None:
    """The reader negates levels that count downwards. The last `repeated` longitudes are the first ones again."""
    grid, output = algorithm.GetInputDataObject(0, 0), algorithm.GetOutputDataObject(0)
    centers = [vtk_to_numpy(getattr(grid, f"Get{axis}Coordinates")()).astype(float) for axis in "XYZ"]
    centers[0] = centers[0][: len(centers[0]) - repeated]
    if (abs(numpy.diff(centers[0])) > 180).any() and len(centers[0]) > 2:  # A region across the seam, as in 359, 0, 1.
        centers[0] = numpy.unwrap(centers[0], period=360)
    centers[2] = (-centers[2] if is_depth else centers[2]) + 0.0
    orders = [along.argsort() for along in centers]
    start, stop = own_band(algorithm, len(centers[0]))
    output.GetFieldData().ShallowCopy(grid.GetFieldData())
    set_label(output, "coordinates_units", "degrees")
    if start == stop:
        return
    first, last, *rest = extent_of_cells(grid.GetExtent(), repeated)
    output.SetExtent([first + start, min(last, first + stop), *rest])
    for axis, along, order, given in zip("XYZ", centers, orders, edges):
        ends = edges_around(along[order], given)[slice(start, stop + 1) if axis == "X" else ...]
        low, high = {"Y": (-90, 90), "Z": (0 if is_depth and along.min() >= 0 else -numpy.inf, numpy.inf)}.get(
            axis, (-720, 720)
        )
        getattr(output, f"Set{axis}Coordinates")(numpy_to_vtk(ends.clip(low, high), deep=True))
    for array in map(grid.GetPointData().GetArray, range(grid.GetPointData().GetNumberOfArrays())):
        values = vtk_to_numpy(array).reshape(grid.GetDimensions()[::-1])[numpy.ix_(*orders[::-1])]
        set_numbers(output.GetCellData(), array.GetName(), values[..., start:stop].ravel())
