"""Averages arrays over time. Between two time steps a value is taken to change linearly, so steps may be uneven."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


def blocks_of(data: Any) -> list[Any]:
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    iterator, blocks = data.NewIterator(), []
    iterator.UnRegister(None)
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        blocks.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return blocks


def describe(algorithm: Any, arrays: dict[str, int]) -> None:
    for key in (Pipeline.TIME_STEPS(), Pipeline.TIME_RANGE()):
        algorithm.GetOutputInformation(0).Remove(key)


def run(algorithm: Any, arrays: dict[str, int]) -> None:
    request, upstream = algorithm.GetInputInformation(0, 0), algorithm.GetInputAlgorithm(0, 0)
    times = numpy.array(request.Get(Pipeline.TIME_STEPS()))
    weights = numpy.convolve(numpy.diff(times), [0.5, 0.5]) / (times[-1] - times[0])
    output, port = algorithm.GetOutputDataObject(0), algorithm.GetInputConnection(0, 0).GetIndex()
    output.DeepCopy(algorithm.GetInputDataObject(0, 0))
    own = blocks_of(output)
    sums: dict[tuple[int, str], Any] = {}

    def go_to(time: float) -> None:
        request.Set(Pipeline.UPDATE_TIME_STEP(), time)
        upstream.Update(port)

    present = request.Get(Pipeline.UPDATE_TIME_STEP()) if request.Has(Pipeline.UPDATE_TIME_STEP()) else times[0]
    try:
        for time, weight in zip(times, weights):
            go_to(time)
            blocks = blocks_of(algorithm.GetInputDataObject(0, 0))
            if [block.GetNumberOfPoints() for block in blocks] != [block.GetNumberOfPoints() for block in own]:
                output.Initialize()
                raise ValueError(f"the mesh is another at the time {time:g}; resample it onto one mesh first")
            for index, (block, first) in enumerate(zip(blocks, own)):
                for name in (name for name in arrays if first.GetAttributes(arrays[name]).GetArray(name)):
                    array = block.GetAttributes(arrays[name]).GetArray(name)
                    values = vtk_to_numpy(array).astype(float) if array else numpy.nan
                    sums[index, name] = sums.get((index, name), 0) + weight * values
    finally:
        go_to(present)
    for index, block in enumerate(own):
        for association in (0, 1):  # The other arrays are of one time, and would pass for means.
            attributes = block.GetAttributes(association)
            for name in [attributes.GetArrayName(at) for at in range(attributes.GetNumberOfArrays())]:
                if (index, name) in sums and arrays[name] == association:
                    mean = numpy_to_vtk(sums[index, name], deep=True)
                    mean.SetName(name)
                    mean.CopyComponentNames(attributes.GetArray(name))
                    attributes.AddArray(mean)
                elif name and not name.startswith("vtk"):
                    attributes.RemoveArray(name)
