"""Working on each block of any data set, without changing the data of the filter's input."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkCellCenters, vtkExtractCells, vtkResampleWithDataSet


def places_in(data: Any) -> Any:
    """Moves one iterator over the blocks of composite data."""
    place = data.NewIterator()
    place.UnRegister(None)
    place.InitTraversal()
    while not place.IsDoneWithTraversal():
        yield place
        place.GoToNextItem()


def blocks_of(data: Any) -> list[Any]:
    return [place.GetCurrentDataObject() for place in places_in(data)] if data.IsA("vtkCompositeDataSet") else [data]


def with_blocks(data: Any, blocks: list[Any]) -> Any:
    """Data of the same structure. A block that is None is left out."""
    if not data.IsA("vtkCompositeDataSet"):
        return blocks[0]
    copy = data.NewInstance()
    copy.CopyStructure(data)
    copy.GetFieldData().ShallowCopy(data.GetFieldData())
    for place, block in zip(places_in(data), blocks):
        copy.SetDataSet(place, block)
    return copy


def shallow_copy(block: Any) -> Any:
    copy = block.NewInstance()
    copy.ShallowCopy(block)
    return copy


def copied(data: Any) -> tuple[Any, list[Any]]:
    """A copy that shares the arrays, and its blocks."""
    blocks = list(map(shallow_copy, blocks_of(data)))
    return with_blocks(data, blocks), blocks


def numbers_in(attributes: Any, name: str) -> Any:
    return vtk_to_numpy(attributes.GetArray(name)) if attributes.GetArray(name) else None


def set_numbers(attributes: Any, name: str, values: Any) -> None:
    """An array that it replaces hands on the names of its components."""
    array = numpy_to_vtk(numpy.ascontiguousarray(values), deep=True)
    array.SetName(name)
    if (old := attributes.GetArray(name)) and old.GetNumberOfComponents() == array.GetNumberOfComponents():
        array.CopyComponentNames(old)
    attributes.AddArray(array)


def set_label(data: Any, name: str, text: str) -> None:
    label = vtkStringArray()
    label.SetName(name)
    label.InsertNextValue(text)
    data.GetFieldData().AddArray(label)


def with_cells(block: Any, is_kept: Any) -> Any:
    """An unstructured grid of some of its cells."""
    ids, extractor = numpy.flatnonzero(is_kept).astype(numpy.int64), vtkExtractCells()
    extractor.SetCellIds(ids, len(ids))
    extractor.SetAssumeSortedAndUniqueIds(True)
    extractor.SetInputData(block)
    extractor.Update()
    return extractor.GetOutput()


def cell_centers(block: Any) -> Any:
    centers = numpy_to_vtk(numpy.zeros((block.GetNumberOfCells(), 3)), deep=True)
    vtkCellCenters.ComputeCellCenters(block, centers)
    return vtk_to_numpy(centers)


def resampled(data: Any, places: Any) -> Any:
    """Its arrays at some places, with vtkValidPointMask."""
    points, cloud, resampler = vtkPoints(), vtkPolyData(), vtkResampleWithDataSet()
    points.SetData(numpy_to_vtk(places, deep=True))
    cloud.SetPoints(points)
    resampler.SetInputData(cloud)
    resampler.SetSourceData(data)
    resampler.SetPassPartialArrays(True)
    resampler.SetMarkBlankPointsAndCells(False)  # It would crash, since the cloud has no cells.
    resampler.SetCellLocatorPrototype(vtkStaticCellLocator())
    resampler.Update()
    return resampler.GetOutput().GetPointData()
