"""Makes a map of a NetCDF grid: x and y in degrees, z as the file's levels, and each value in the cell around it."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


def extent_of_cells(extent: list[int]) -> list[int]:
    return [end + (at % 2 == 1 and end > extent[at - 1]) for at, end in enumerate(extent)]


def describe(algorithm: Any, is_depth: bool) -> None:
    whole = algorithm.GetInputInformation(0, 0).Get(Pipeline.WHOLE_EXTENT())
    algorithm.GetOutputInformation(0).Set(Pipeline.WHOLE_EXTENT(), extent_of_cells(whole), 6)


def request(algorithm: Any, is_depth: bool) -> None:
    information = algorithm.GetInputInformation(0, 0)
    information.Set(Pipeline.UPDATE_EXTENT(), information.Get(Pipeline.WHOLE_EXTENT()), 6)
    information.Set(Pipeline.UPDATE_NUMBER_OF_PIECES(), 1)
    information.Set(Pipeline.UPDATE_PIECE_NUMBER(), 0)


def edges_around(centers: Any) -> Any:
    if len(centers) == 1:
        return centers
    middles = (centers[1:] + centers[:-1]) / 2
    return numpy.concatenate([[2 * centers[0] - middles[0]], middles, [2 * centers[-1] - middles[-1]]])


def own_band(algorithm: Any, count: int) -> tuple[int, int]:
    """The longitudes that this rank keeps. VTK's own Crop would lose a flat grid's cell data."""
    wanted = algorithm.GetOutputInformation(0)
    pieces, piece = max(1, wanted.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())), wanted.Get(Pipeline.UPDATE_PIECE_NUMBER())
    return count * piece // pieces, count * (piece + 1) // pieces


def run(algorithm: Any, is_depth: bool) -> None:
    """The reader negates levels that count downwards, such as depths and pressures."""
    grid, output = algorithm.GetInputDataObject(0, 0), algorithm.GetOutputDataObject(0)
    centers = [vtk_to_numpy(getattr(grid, f"Get{axis}Coordinates")()).astype(float) for axis in "XYZ"]
    if (abs(numpy.diff(centers[0])) > 180).any() and len(centers[0]) > 2:  # A region across the seam, as in 359, 0, 1.
        centers[0] = numpy.unwrap(centers[0], period=360)
    centers[2] = (-centers[2] if is_depth else centers[2]) + 0.0
    orders = [along.argsort() for along in centers]
    start, stop = own_band(algorithm, len(centers[0]))
    mark = vtkStringArray()
    mark.SetName("coordinates_units")
    mark.InsertNextValue("degrees")
    output.GetFieldData().ShallowCopy(grid.GetFieldData())
    output.GetFieldData().AddArray(mark)
    if start == stop:
        return
    first, last, *rest = extent_of_cells(grid.GetExtent())
    output.SetExtent([first + start, min(last, first + stop), *rest])
    for axis, along, order in zip("XYZ", centers, orders):
        edges = edges_around(along[order])[slice(start, stop + 1) if axis == "X" else ...]
        low, high = {"Y": (-90, 90), "Z": (0 if is_depth and along.min() >= 0 else -numpy.inf, numpy.inf)}.get(
            axis, (-720, 720)
        )
        getattr(output, f"Set{axis}Coordinates")(numpy_to_vtk(edges.clip(low, high), deep=True))
    for array in map(grid.GetPointData().GetArray, range(grid.GetPointData().GetNumberOfArrays())):
        values = vtk_to_numpy(array).reshape(grid.GetDimensions()[::-1])[numpy.ix_(*orders[::-1])]
        in_cells = numpy_to_vtk(values[..., start:stop].ravel(), deep=True)
        in_cells.SetName(array.GetName())
        output.GetCellData().AddArray(in_cells)
