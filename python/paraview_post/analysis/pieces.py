"""One rank's share of a data set, as NumPy arrays."""

from typing import Any, Iterator

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkFiltersHyperTree import vtkHyperTreeGridToUnstructuredGrid

from . import ranks

POINTS, CELLS, FIELD, ROWS = 0, 1, 2, 6
DUPLICATE, HIDDEN_POINT, REFINED_CELL, HIDDEN_CELL = 1, 2, 8, 32  # The flags of vtkGhostType.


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


def shared_points(pieces: list[tuple[int, Any]]) -> dict[int, Any]:
    """By block, the points that a lower rank has too. Pieces share those where they meet, and need not mark them."""
    if ranks.count() == 1:
        return {}
    own = {block: leaf for block, leaf in pieces if leaf.IsA("vtkDataSet") and leaf.GetNumberOfPoints()}
    bounds = ranks.gather({block: numpy.array(leaf.GetBounds()) for block, leaf in own.items()})

    def near(block: int, others: list[dict[int, Any]]) -> tuple[Any, list[tuple[float, ...]]]:
        """The points of a piece that are within the bounds of others, and are no marked copies."""
        points = points_of(own[block])
        inside = numpy.zeros(len(points), bool)
        for box in (other[block] for other in others if block in other):
            slack = 1e-9 * abs(box).max()
            inside |= ((points >= box[::2] - slack) & (points <= box[1::2] + slack)).all(axis=1)
        if (copies := ghosts(own[block], POINTS)) is not None:
            inside &= ~copies
        return inside.nonzero()[0], [own[block].GetPoint(index) for index in inside.nonzero()[0].tolist()]

    offered = ranks.together(lambda: {block: near(block, bounds[ranks.rank() + 1 :])[1] for block in own})
    shared = {}
    for block in own:
        known = {point for lower in offered[: ranks.rank()] for point in lower.get(block, [])}
        indices, points = near(block, bounds[: ranks.rank()])
        shared[block] = indices[numpy.array([point in known for point in points], bool)]
    return shared
