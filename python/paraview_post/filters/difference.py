"""Subtracts the arrays of another data set, which may have another mesh. Where that has no value, the result is NaN."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON, vtkMultiBlockDataSet
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter

from .blocks import blocks_of, cell_centers, copied, numbers_in, resampled, set_numbers, shallow_copy


def points_of(block: Any) -> Any:
    if block.IsA("vtkPointSet"):
        return vtk_to_numpy(block.GetPoints().GetData())
    return numpy.array([block.GetPoint(index) for index in range(block.GetNumberOfPoints())])


def descends(block: Any) -> bool:
    """Whether it is a grid with an axis along which VTK finds no cell."""
    if block.IsA("vtkRectilinearGrid"):
        return any(
            first > last for first, last in zip(block.GetPoint(0), block.GetPoint(block.GetNumberOfPoints() - 1))
        )
    return bool(block.IsA("vtkImageData") and min(block.GetSpacing()) < 0)


def fit_for_resampling(block: Any) -> Any:
    # VTK interpolates wrongly in polyhedra.
    has_polyhedra = (
        block.IsA("vtkUnstructuredGrid") and block.GetDistinctCellTypesArray().GetRange()[1] == VTK_POLYHEDRON
    )
    if has_polyhedra or descends(block):
        converter = vtkDataSetTriangleFilter() if has_polyhedra else vtkAppendFilter()
        converter.SetInputData(block)
        converter.Update()
        block = converter.GetOutput()
    block = shallow_copy(block)
    fields = block.GetPointData()
    for name in [fields.GetArrayName(index) or "vtk" for index in range(fields.GetNumberOfArrays())]:
        if (values := numbers_in(fields, name)) is not None and values.dtype.kind != "f" and not name.startswith("vtk"):
            set_numbers(fields, name, values.astype(float))  # Whole numbers would be rounded.
    if (mask := numbers_in(fields, "vtkValidPointMask")) is not None:  # The resampler writes its own mask.
        set_numbers(fields, "vtkKnown", mask.astype(float))
        fields.RemoveArray("vtkValidPointMask")
    return block


def subtracted(data: Any, other: Any, arrays: dict[str, int]) -> tuple[Any, int, int]:
    """Also gives at how many points or cell centers the other has no value, and how many there are."""
    (result, blocks), others = copied(data), vtkMultiBlockDataSet()
    for at, block in enumerate(block for block in blocks_of(other) if block.GetNumberOfElements(1)):
        others.SetBlock(at, fit_for_resampling(block))
    unmatched = total = 0
    for association in sorted(set(arrays.values())):
        filled = [block for block in blocks if block.GetNumberOfElements(association)]
        places = [(cell_centers if association else points_of)(block) for block in filled]
        theirs = resampled(others, numpy.concatenate([*places, numpy.zeros((0, 3))]))  # All ranks must take part.
        if not filled:
            continue
        is_matched = numbers_in(theirs, "vtkValidPointMask") != 0
        if theirs.GetArray("vtkKnown"):
            is_matched &= ~(numbers_in(theirs, "vtkKnown") < 0.999)
        unmatched, total = unmatched + int((~is_matched).sum()), total + len(is_matched)
        ends = numpy.cumsum([len(some) for some in places])
        for name in (name for name in arrays if arrays[name] == association):
            for block, start, stop in zip(filled, [0, *ends], ends):
                if (ours := numbers_in(block.GetAttributes(association), name)) is not None:
                    values = numbers_in(theirs, name)[start:stop] if theirs.GetArray(name) else numpy.nan
                    values = numpy.where(is_matched[start:stop], (ours.astype(float) - values).T, numpy.nan).T
                    set_numbers(block.GetAttributes(association), name, values)
                    block.GetAttributes(1 - association).RemoveArray(name)  # Its namesake would pass for a difference.
    return result, unmatched, total


def run(algorithm: Any, arrays: dict[str, int]) -> None:
    """The second input may have moved a reader that both share to another time, so the first is brought back."""
    other, _ = copied(algorithm.GetInputDataObject(0, 1))
    wanted, request = algorithm.GetOutputInformation(0), algorithm.GetInputInformation(0, 0)
    if wanted.Has(Pipeline.UPDATE_TIME_STEP()):
        request.Set(Pipeline.UPDATE_TIME_STEP(), wanted.Get(Pipeline.UPDATE_TIME_STEP()))
        algorithm.GetInputAlgorithm(0, 0).Update(algorithm.GetInputConnection(0, 0).GetIndex())
    algorithm.GetOutputDataObject(0).ShallowCopy(subtracted(algorithm.GetInputDataObject(0, 0), other, arrays)[0])
