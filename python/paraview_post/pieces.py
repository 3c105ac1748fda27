"""One process's share of a data set, as NumPy arrays. This and `analysis` also run on a server's ranks."""

import json
from typing import Any, Callable, Iterator

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkCharArray, vtkIdTypeArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

POINTS, CELLS, ROWS = 0, 1, 6
DUPLICATE = 1


def gather(value: Any) -> list[Any]:
    """Every rank's value, on every rank."""
    controller = vtkMultiProcessController.GetGlobalController()
    if not controller or controller.GetNumberOfProcesses() == 1:
        return [value]
    own, everything = vtkCharArray(), vtkCharArray()
    own.DeepCopy(numpy_to_vtk(numpy.frombuffer(json.dumps(value).encode() + b"\n", numpy.int8)))
    size, sizes = vtkIdTypeArray(), vtkIdTypeArray()
    size.InsertNextValue(own.GetNumberOfValues())
    controller.AllGather(size, sizes)
    lengths = vtk_to_numpy(sizes).tolist()
    everything.SetNumberOfValues(sum(lengths))
    controller.AllGatherV(own, everything, lengths, [sum(lengths[:rank]) for rank in range(len(lengths))])
    return [json.loads(line) for line in vtk_to_numpy(everything).tobytes().splitlines()]


def together(work: Callable[[], Any]) -> list[Any]:
    """As `gather`, but a rank that fails does not leave the others waiting."""
    try:
        own = {"value": work()}
    except Exception as error:
        own = {"error": f"{type(error).__name__}: {error}"}
    outcomes = gather(own)
    for outcome in outcomes:
        if "error" in outcome:
            raise RuntimeError(outcome["error"])
    return [outcome["value"] for outcome in outcomes]


def rank() -> int:
    controller = vtkMultiProcessController.GetGlobalController()
    return int(controller.GetLocalProcessId()) if controller else 0


def leaves(data: Any) -> Iterator[tuple[int, Any]]:
    """The data sets and tables in it, each with its place."""
    if data and data.IsA("vtkCompositeDataSet"):
        blocks = data.NewIterator()
        blocks.UnRegister(None)
        blocks.InitTraversal()
        while not blocks.IsDoneWithTraversal():
            yield blocks.GetCurrentFlatIndex(), blocks.GetCurrentDataObject()
            blocks.GoToNextItem()
    elif data:
        yield 0, data


def values_of(leaf: Any, association: int, name: str) -> Any:
    """None where it has no such numbers."""
    fields = leaf.GetAttributesAsFieldData(association)
    array = fields.GetArray(name) if fields else None
    return vtk_to_numpy(array) if array else None


def coordinates(leaf: Any) -> list[Any]:
    """Along each axis of an image or a rectilinear grid."""
    if leaf.IsA("vtkRectilinearGrid"):
        return [vtk_to_numpy(getattr(leaf, f"Get{axis}Coordinates")()).astype(float) for axis in "XYZ"]
    return [numpy.arange(count) * abs(step) for count, step in zip(leaf.GetDimensions(), leaf.GetSpacing())]


def is_axis_aligned(leaf: Any) -> bool:
    return bool(leaf.IsA("vtkImageData") or leaf.IsA("vtkRectilinearGrid"))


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
    return marks & (1 | 2 if association == POINTS else 1 | 8 | 32) != 0


def shared_points(pieces: list[tuple[int, Any]]) -> dict[int, Any]:
    """By place, the points that a lower rank has too. Pieces share those where they meet, and need not mark them."""
    own = {str(place): leaf for place, leaf in pieces if leaf.IsA("vtkDataSet") and leaf.GetNumberOfPoints()}
    bounds = gather({place: leaf.GetBounds() for place, leaf in own.items()})
    if len(bounds) == 1:
        return {}

    def near(place: str, others: list[dict[str, Any]]) -> tuple[Any, list[list[float]]]:
        """The points of a piece that are within the bounds of others, and are no marked copies."""
        leaf, inside = own[place], numpy.zeros(own[place].GetNumberOfPoints(), bool)
        for box in (other[place] for other in others if place in other):
            slack = 1e-9 * numpy.abs(box).max()
            if is_axis_aligned(leaf):
                x, y, z = (
                    abs(along - along[0] + leaf.GetBounds()[2 * axis] - (box[2 * axis] + box[2 * axis + 1]) / 2)
                    <= (box[2 * axis + 1] - box[2 * axis]) / 2 + slack
                    for axis, along in enumerate(coordinates(leaf))
                )
                inside |= (z[:, None, None] & y[:, None] & x).ravel()
            else:
                points = vtk_to_numpy(leaf.GetPoints().GetData())
                inside |= ((points >= box[::2]) & (points <= box[1::2])).all(axis=1)
        if (copies := ghosts(leaf, POINTS)) is not None:
            inside &= ~copies
        indices = inside.nonzero()[0]
        return indices, [list(leaf.GetPoint(index)) for index in indices.tolist()]

    offered = together(lambda: {place: near(place, bounds[rank() + 1 :])[1] for place in own})
    shared = {}
    for place in own:
        known = {tuple(point) for lower in offered[: rank()] for point in lower.get(place, [])}
        indices, points = near(place, bounds[: rank()])
        shared[int(place)] = indices[[tuple(point) in known for point in points]] if known and points else indices[:0]
    return shared
