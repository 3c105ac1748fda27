"""Sharing values among the ranks of a parallel server."""

import pickle
from typing import Any, Callable

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkCharArray, vtkIdTypeArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController


def rank() -> int:
    controller = vtkMultiProcessController.GetGlobalController()
    return int(controller.GetLocalProcessId()) if controller else 0


def count() -> int:
    controller = vtkMultiProcessController.GetGlobalController()
    return int(controller.GetNumberOfProcesses()) if controller else 1


def gather(value: Any) -> list[Any]:
    """Every rank's value, on every rank."""
    if count() == 1:
        return [value]
    controller = vtkMultiProcessController.GetGlobalController()
    own, everything = vtkCharArray(), vtkCharArray()
    own.DeepCopy(numpy_to_vtk(numpy.frombuffer(pickle.dumps(value), numpy.int8)))
    size, sizes = vtkIdTypeArray(), vtkIdTypeArray()
    size.InsertNextValue(own.GetNumberOfValues())
    controller.AllGather(size, sizes)
    lengths = vtk_to_numpy(sizes).tolist()
    starts = [sum(lengths[:index]) for index in range(len(lengths))]
    everything.SetNumberOfValues(sum(lengths))
    controller.AllGatherV(own, everything, lengths, starts)
    return [pickle.loads(part.tobytes()) for part in numpy.split(vtk_to_numpy(everything), starts[1:])]


def together(work: Callable[[], Any]) -> list[Any]:
    """Gathers what `work` gives. If it fails on one rank, it fails on all, so that none is left waiting."""
    if count() == 1:
        return [work()]
    try:
        own = work()
    except Exception as error:
        own = error
    outcomes = gather(own)
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome
    return outcomes


def chained(work: Callable[[], list[Any]]) -> list[Any]:
    """The lists that `work` gives on all ranks, as one."""
    return [item for items in together(work) for item in items]
