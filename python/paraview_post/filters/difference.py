"""Subtracts the arrays of another data set, which may have another mesh. Where that has no value, the result is NaN."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON, vtkCompositeDataSet, vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkCellCenters, vtkResampleWithDataSet
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter


def cell_centers(leaf: Any) -> Any:
    centers = numpy_to_vtk(numpy.zeros((leaf.GetNumberOfCells(), 3)), deep=True)
    vtkCellCenters.ComputeCellCenters(leaf, centers)
    return vtk_to_numpy(centers)


def points_of(leaf: Any) -> Any:
    if leaf.IsA("vtkPointSet"):
        return vtk_to_numpy(leaf.GetPoints().GetData())
    return numpy.array([leaf.GetPoint(index) for index in range(leaf.GetNumberOfPoints())])


def copied(data: Any) -> tuple[Any, list[Any]]:
    """A copy that shares the arrays, and its blocks."""
    copy = data.NewInstance()
    if not isinstance(data, vtkCompositeDataSet):
        copy.ShallowCopy(data)
        return copy, [copy]
    copy.CopyStructure(data)
    copy.GetFieldData().ShallowCopy(data.GetFieldData())
    blocks, leaves = data.NewIterator(), []
    blocks.UnRegister(None)
    blocks.InitTraversal()
    while not blocks.IsDoneWithTraversal():
        leaves += copied(blocks.GetCurrentDataObject())[1]
        copy.SetDataSet(blocks, leaves[-1])
        blocks.GoToNextItem()
    return copy, leaves


def resampled(other: Any, places: Any) -> Any:
    points, cloud, resampler = vtkPoints(), vtkPolyData(), vtkResampleWithDataSet()
    points.SetData(numpy_to_vtk(places, deep=True))
    cloud.SetPoints(points)
    other, leaves = copied(other)
    for leaf in leaves:
        if leaf.IsA("vtkUnstructuredGrid") and leaf.GetDistinctCellTypesArray().GetRange()[1] == VTK_POLYHEDRON:
            splitter = vtkDataSetTriangleFilter()  # VTK interpolates wrongly in polyhedra.
            splitter.SetInputData(leaf)
            splitter.Update()
            leaf.ShallowCopy(splitter.GetOutput())
        fields = leaf.GetPointData()
        for array in [fields.GetArray(index) for index in range(fields.GetNumberOfArrays())]:
            if array and vtk_to_numpy(array).dtype.kind != "f" and not (array.GetName() or "vtk").startswith("vtk"):
                real = numpy_to_vtk(vtk_to_numpy(array).astype(float), deep=True)  # Whole numbers would be rounded.
                real.SetName(array.GetName())
                fields.AddArray(real)
        # The resampler writes its own mask, so an earlier one goes under another name.
        if mask := leaf.GetPointData().GetArray("vtkValidPointMask"):
            known = numpy_to_vtk(vtk_to_numpy(mask).astype(float), deep=True)
            known.SetName("vtkKnown")
            leaf.GetPointData().RemoveArray("vtkValidPointMask")
            leaf.GetPointData().AddArray(known)
    resampler.SetInputData(cloud)
    resampler.SetSourceData(other)
    resampler.SetPassPartialArrays(True)
    resampler.SetMarkBlankPointsAndCells(False)  # It would crash, since the cloud has no cells.
    resampler.SetCellLocatorPrototype(vtkStaticCellLocator())
    resampler.Update()
    return resampler.GetOutput().GetPointData()


def subtracted(data: Any, other: Any, arrays: dict[str, int]) -> tuple[Any, int, int]:
    """Also gives at how many points or cell centers the other has no value, and how many there are."""
    result, leaves = copied(data)
    unmatched = total = 0
    for association in sorted(set(arrays.values())):
        filled = [leaf for leaf in leaves if leaf.GetNumberOfElements(association)]
        places = [(cell_centers if association else points_of)(leaf) for leaf in filled]
        theirs = resampled(other, numpy.concatenate([*places, numpy.zeros((0, 3))]))
        if not filled:
            continue
        is_matched = vtk_to_numpy(theirs.GetArray("vtkValidPointMask")) != 0
        if theirs.GetArray("vtkKnown"):
            is_matched &= ~(vtk_to_numpy(theirs.GetArray("vtkKnown")) < 0.999)
        unmatched, total = unmatched + int((~is_matched).sum()), total + len(is_matched)
        ends = numpy.cumsum([len(some) for some in places])
        for name in (name for name in arrays if arrays[name] == association):
            for leaf, start, stop in zip(filled, [0, *ends], ends):
                if ours := leaf.GetAttributes(association).GetArray(name):
                    values = vtk_to_numpy(theirs.GetArray(name))[start:stop] if theirs.GetArray(name) else numpy.nan
                    values = numpy.where(
                        is_matched[start:stop], (vtk_to_numpy(ours).astype(float) - values).T, numpy.nan
                    ).T
                    array = numpy_to_vtk(numpy.ascontiguousarray(values), deep=True)
                    array.SetName(name)
                    array.CopyComponentNames(ours)
                    leaf.GetAttributes(association).AddArray(array)
                    leaf.GetAttributes(1 - association).RemoveArray(name)  # Its namesake would pass for a difference.
    return result, unmatched, total


def run(algorithm: Any, arrays: dict[str, int]) -> None:
    data, other = (algorithm.GetInputDataObject(0, index) for index in range(2))
    algorithm.GetOutputDataObject(0).ShallowCopy(subtracted(data, other, arrays)[0])
