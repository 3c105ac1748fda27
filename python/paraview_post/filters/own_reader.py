"""For a script that reads files itself. Its input is a reader that only names them."""

from typing import Any

import numpy
from paraview.modules.vtkPVVTKExtensionsIOCore import vtkFileSeriesReader
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


def files_of(algorithm: Any) -> list[str]:
    while not isinstance(algorithm, vtkFileSeriesReader):
        algorithm = algorithm.GetInputAlgorithm(0, 0)
    return [algorithm.GetFileName(index) for index in range(algorithm.GetNumberOfFileNames())]


def request(algorithm: Any, **_: Any) -> None:
    information = algorithm.GetInputInformation(0, 0)
    information.Set(Pipeline.UPDATE_EXTENT(), information.Get(Pipeline.WHOLE_EXTENT()), 6)


def is_first_piece(algorithm: Any) -> bool:
    """The first rank reads all of the data, and the others stay empty."""
    if is_later := algorithm.GetOutputInformation(0).Get(Pipeline.UPDATE_PIECE_NUMBER()) > 0:
        algorithm.GetOutputDataObject(0).Initialize()
    return not is_later


def set_axes(grid: Any, axes: list[Any]) -> None:
    grid.SetDimensions([len(along) for along in axes])
    for name, along in zip("XYZ", axes):
        getattr(grid, f"Set{name}Coordinates")(numpy_to_vtk(numpy.array(along, float), deep=True))
