"""Puts the points and segments of a curve in their order along it, as for the section of a wing."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy

from .pieces import CELLS, POINTS


def segments_of(leaf: Any) -> Any:
    """The two ends of each cell, or None unless all cells are segments of curves that do not branch."""
    cells = leaf.GetLines() if leaf.IsA("vtkPolyData") else leaf.IsA("vtkUnstructuredGrid") and leaf.GetCells()
    if not cells or cells.GetNumberOfCells() != leaf.GetNumberOfCells() or cells.IsHomogeneous() != 2:
        return None
    ends = vtk_to_numpy(cells.GetConnectivityArray())
    return ends.reshape(-1, 2) if numpy.bincount(ends).max() <= 2 else None


def in_order(leaf: Any, association: int, is_own: Any) -> Any:
    """Gives what selects the own rows of a block. Those of a curve come along it, and any other as they are stored."""
    if association not in (POINTS, CELLS) or (segments := segments_of(leaf)) is None:
        return is_own
    exits: list[list[tuple[int, int]]] = [[] for _ in range(leaf.GetNumberOfPoints())]
    for cell, (first, second) in enumerate(segments.tolist()):
        exits[first].append((cell, second))
        exits[second].append((cell, first))
    points: dict[int, None] = {}
    cells: dict[int, None] = {}
    for point in sorted(range(len(exits)), key=lambda one: len(exits[one]) == 2):  # An open curve starts at an end.
        points[point] = None
        while way := next((one for one in exits[point] if one[0] not in cells), None):
            cell, point = way
            cells[cell] = points[point] = None
    rows = numpy.array(list(points if association == POINTS else cells))
    return rows[is_own[rows]]
