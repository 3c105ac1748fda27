"""Reads a NetCDF grid whose first dimension is time, although the file does not say so by the CF conventions."""

import bisect
from typing import Any

from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkIONetCDF import vtkNetCDFReader

from .blocks import set_label
from .own_reader import files_of, is_first_piece, set_axes


def describe(algorithm: Any, names: list[str], axes: list[list[float]], steps: list[list[Any]], unit: str) -> None:
    information, times = algorithm.GetOutputInformation(0), [step[0] for step in steps]
    information.Set(Pipeline.WHOLE_EXTENT(), [end for along in axes for end in (0, len(along) - 1)], 6)
    information.Set(Pipeline.TIME_STEPS(), times, len(times))
    information.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)


def run(algorithm: Any, names: list[str], axes: list[list[float]], steps: list[list[Any]], unit: str) -> None:
    """Each step has a time, the index of its file, and its index in that. VTK's plain reader goes by the name Time."""
    if not is_first_piece(algorithm):
        return
    wanted = algorithm.GetOutputInformation(0).Get(Pipeline.UPDATE_TIME_STEP())
    time, file, index = steps[max(0, bisect.bisect_right([step[0] for step in steps], wanted) - 1)]
    reader, output = vtkNetCDFReader(), algorithm.GetOutputDataObject(0)
    reader.SetFileName(files_of(algorithm)[file])
    reader.UpdateMetaData()
    for name in map(reader.GetVariableArrayName, range(reader.GetNumberOfVariableArrays())):
        reader.SetVariableArrayStatus(name, name in names)
    reader.UpdateInformation()
    reader.UpdateTimeStep(reader.GetOutputInformation(0).Get(Pipeline.TIME_STEPS())[index])
    set_axes(output, axes)
    output.GetPointData().ShallowCopy(reader.GetOutputDataObject(0).GetPointData())
    output.GetFieldData().ShallowCopy(reader.GetOutputDataObject(0).GetFieldData())
    output.GetInformation().Set(output.DATA_TIME_STEP(), time)
    set_label(output, "time_units", unit)
