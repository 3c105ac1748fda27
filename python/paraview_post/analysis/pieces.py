"""One rank's share of a data set, as NumPy arrays."""

from typing import Any, Iterator

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridToUnstructuredGrid

from . import ranks

POINTS, CELLS, FIELD, ROWS = 0, 1, 2, 6
DUPLICATE, HIDDEN_POINT, REFINED_CELL, HIDDEN_CELL = 1, 2, 8, 32  # The flags of vtkGhostType.
MIXER = numpy.uint64(0x9E3779B97F4A7C15)  # It spreads the bits of a hash.


def through(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def leaves(data: Any) -> Iterator[tuple[int, Any]]:
    """The data sets and tables in it, each with its block's index. A hyper tree grid gives its leaf cells."""
    if data and data.IsA("vtkCompositeDataSet"):
        blocks = data.NewIterator()
        blocks.UnRegister(None)
        blocks.InitTraversal()
        while not blocks.IsDoneWithTraversal():
            yield from ((blocks.GetCurrentFlatIndex(), leaf) for _, leaf in leaves(blocks.GetCurrentDataObject()))
            blocks.GoToNextItem()
    elif data:
        yield 0, through(vtkHyperTreeGridToUnstructuredGrid(), data) if data.IsA("vtkHyperTreeGrid") else data


def with_cells(data: Any) -> list[Any]:
    return [leaf for _, leaf in leaves(data) if leaf.IsA("vtkDataSet") and leaf.GetNumberOfCells()]


def values_of(leaf: Any, association: int, name: str) -> Any:
    """None where it has no such numbers."""
    arrays = leaf.GetAttributesAsFieldData(association)
    array = arrays.GetArray(name) if arrays else None
    return vtk_to_numpy(array) if array else None


def add_array(leaf: Any, association: int, name: str, values: Any) -> None:
    array = numpy_to_vtk(numpy.ascontiguousarray(values))
    array.SetName(name)
    leaf.GetAttributesAsFieldData(association).AddArray(array)


def array_names(leaf: Any, association: int) -> list[str]:
    arrays = leaf.GetAttributesAsFieldData(association)
    numeric = map(arrays.GetArray, range(arrays.GetNumberOfArrays())) if arrays else ()
    return [array.GetName() for array in numeric if array and array.GetName() and not array.IsA("vtkBitArray")]


def is_grid(leaf: Any) -> bool:
    """Whether its points are the products of three lists of coordinates."""
    return bool(leaf.IsA("vtkImageData") or leaf.IsA("vtkRectilinearGrid"))


def axes_of(grid: Any) -> tuple[list[Any], Any, Any]:
    """Those lists, a matrix and an origin. A point lies at `origin + matrix @ (x, y, z)`."""
    if grid.IsA("vtkRectilinearGrid"):
        lists = [vtk_to_numpy(getattr(grid, f"Get{axis}Coordinates")()).astype(float) for axis in "XYZ"]
        return lists, numpy.eye(3), numpy.zeros(3)
    lists = [numpy.arange(count) * step for count, step in zip(grid.GetDimensions(), grid.GetSpacing())]
    matrix = [[grid.GetDirectionMatrix().GetElement(row, column) for column in range(3)] for row in range(3)]
    return lists, numpy.array(matrix), numpy.array(grid.GetPoint(0))


def points_of(leaf: Any, indices: Any = slice(None)) -> Any:
    if not is_grid(leaf):
        return vtk_to_numpy(leaf.GetPoints().GetData())[indices] if leaf.GetPoints() else numpy.zeros((0, 3))
    lists, matrix, origin = axes_of(leaf)
    indices = numpy.arange(leaf.GetNumberOfPoints()) if isinstance(indices, slice) else indices
    steps = numpy.unravel_index(indices, [len(along) for along in lists], order="F")
    return numpy.stack([along[step] for along, step in zip(lists, steps)], axis=-1) @ matrix.T + origin


def position(leaf: Any, association: int, index: int) -> Any:
    """Of a point or of a cell's center; for a row, its number."""
    if association == ROWS or not leaf.IsA("vtkDataSet"):
        return index
    if association == POINTS:
        return list(leaf.GetPoint(index))
    return vtk_to_numpy(leaf.GetCell(index).GetPoints().GetData()).mean(axis=0, dtype=float).tolist()


def ghosts(leaf: Any, association: int) -> Any:
    """Which are copies of another piece's, or are blanked. None if none is."""
    marks = values_of(leaf, association, "vtkGhostType")
    if marks is None or not marks.any():
        return None
    return marks & (DUPLICATE | (HIDDEN_POINT if association == POINTS else REFINED_CELL | HIDDEN_CELL)) != 0


def has_hidden_cells(leaf: Any) -> bool:
    marks = values_of(leaf, CELLS, "vtkGhostType")
    return marks is not None and bool((marks & (REFINED_CELL | HIDDEN_CELL)).any())


def keys_of(leaf: Any, indices: Any, marks: Any) -> Any:
    """Gives a hash of the place and the marks of each of these points."""
    points = points_of(leaf, indices)
    if is_grid(leaf) and ranks.count() > 1:  # Each rank has its own origin, which rounds the points differently.
        points = numpy.reshape(list(map(leaf.GetPoint, indices.tolist())), (-1, 3))
    keys = numpy.zeros(len(indices), numpy.uint64)
    for column in (numpy.column_stack([points, marks[indices]]).astype(float) + 0.0).view(numpy.uint64).T:
        keys = ((keys >> numpy.uint64(29)) ^ keys ^ column ^ (column >> numpy.uint64(32))) * MIXER
    return keys


def each_once(rows: list[tuple[Any, Any, Any]]) -> list[Any]:
    """Takes data sets, each with the indices or a slice of its points, and with marks for all of them.

    It gives those indices without the points that an earlier data set or rank has too, with the same marks.
    """
    by_rank = ranks.gather([leaf.GetBounds() for leaf, _, _ in rows])
    boxes, first = numpy.reshape(sum(by_rank, []), (-1, 6)), sum(map(len, by_rank[: ranks.rank()]))
    if len(boxes) < 2:
        return [indices for _, indices, _ in rows]
    boxes += 1e-9 * abs(boxes).max() * numpy.tile([-1, 1], 3)
    every, near, own_keys = [numpy.arange(len(marks))[indices] for _, indices, marks in rows], [], []
    for at, ((leaf, _, marks), indices) in enumerate(zip(rows, every), first):
        touches = (boxes[:, ::2] <= boxes[at, 1::2]).all(axis=1) & (boxes[:, 1::2] >= boxes[at, ::2]).all(axis=1)
        others, is_near = boxes[touches & (numpy.arange(len(boxes)) != at)], numpy.zeros(len(indices), bool)
        x, y, z = numpy.ascontiguousarray(points_of(leaf, indices).T) if len(others) else (0, 0, 0)
        for x0, x1, y0, y1, z0, z1 in others:
            is_near |= (x >= x0) & (x <= x1) & (y >= y0) & (y <= y1) & (z >= z0) & (z <= z1)
        near.append(is_near.nonzero()[0])
        own_keys.append(keys_of(leaf, indices[is_near], marks))
    keys = ranks.chained(lambda: own_keys)
    owners = numpy.repeat(numpy.arange(len(keys)), counts := list(map(len, keys)))
    _, firsts, numbers = numpy.unique(numpy.concatenate(keys), return_index=True, return_inverse=True)
    repeated = numpy.split(owners[firsts][numbers] < owners, numpy.cumsum(counts))[first:]
    return [numpy.delete(indices, some[flags]) for indices, some, flags in zip(every, near, repeated)]
