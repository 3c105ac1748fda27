"""Averages arrays over time. Between two time steps a value is taken to change linearly, so steps may be uneven."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .blocks import blocks_of, numbers_in, set_label, set_numbers


def describe(algorithm: Any, **_: Any) -> None:
    for key in (Pipeline.TIME_STEPS(), Pipeline.TIME_RANGE()):
        algorithm.GetOutputInformation(0).Remove(key)


def change_of_mesh(first: Any, later: Any, follows_mesh: bool) -> str:
    """How a block's mesh differs from that of another time, in words, or ""."""
    if any(first.GetNumberOfElements(kind) != later.GetNumberOfElements(kind) for kind in (0, 1)):
        return "changes"
    if follows_mesh or not first.GetNumberOfPoints():
        return ""
    places = [
        vtk_to_numpy(one.GetPoints().GetData()) if one.IsA("vtkPointSet") else one.GetBounds() for one in (first, later)
    ]
    return "moves" if abs(numpy.subtract(*places)).max() > 1e-6 * first.GetLength() else ""


def run(algorithm: Any, arrays: dict[str, int], spans: list[float] | None, follows_mesh: bool) -> None:
    """With `spans`, each step stands for a time of that length. The label "mesh" of an empty output says its fault."""
    request, upstream = algorithm.GetInputInformation(0, 0), algorithm.GetInputAlgorithm(0, 0)
    times = numpy.array(request.Get(Pipeline.TIME_STEPS()))
    weights = (
        numpy.array(spans) if spans and len(spans) == len(times) else numpy.convolve(numpy.diff(times), [0.5, 0.5])
    )
    output, port = algorithm.GetOutputDataObject(0), algorithm.GetInputConnection(0, 0).GetIndex()
    output.DeepCopy(algorithm.GetInputDataObject(0, 0))
    own = blocks_of(output)
    sums: dict[tuple[int, str], Any] = {}

    def go_to(time: float) -> None:
        request.Set(Pipeline.UPDATE_TIME_STEP(), time)
        upstream.Update(port)

    present = request.Get(Pipeline.UPDATE_TIME_STEP()) if request.Has(Pipeline.UPDATE_TIME_STEP()) else times[0]
    try:
        for time, weight in zip(times, weights / weights.sum()):
            go_to(time)
            blocks = blocks_of(algorithm.GetInputDataObject(0, 0))
            changes = [change_of_mesh(*pair, follows_mesh) for pair in zip(own, blocks)]
            if change := "changes" if len(blocks) != len(own) else next(filter(None, changes), ""):
                output.Initialize()
                set_label(output, "mesh", change)
                return
            for index, (block, first) in enumerate(zip(blocks, own)):
                for name in (name for name in arrays if first.GetAttributes(arrays[name]).GetArray(name)):
                    values = numbers_in(block.GetAttributes(arrays[name]), name)
                    sums[index, name] = sums.get((index, name), 0) + weight * (
                        numpy.nan if values is None else values.astype(float)
                    )
    finally:
        go_to(present)
    for index, block in enumerate(own):
        for association in (0, 1):  # The other arrays are of one time, and would pass for means.
            attributes = block.GetAttributes(association)
            for name in [attributes.GetArrayName(at) for at in range(attributes.GetNumberOfArrays())]:
                if (index, name) in sums and arrays[name] == association:
                    set_numbers(attributes, name, sums[index, name])
                elif name and not name.startswith("vtk"):
                    attributes.RemoveArray(name)
