"""Splits polyhedra into tetrahedra: one for each edge of each face, with the centers of that face and of the cell."""

from typing import Any, Callable

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy

from .cells import SIGN, XYZ, Cells, cross, dot
from .pieces import MIXER
from .shapes import simplex


def ranges(starts: Any, sizes: Any) -> Any:
    """The whole numbers of several ranges, one after the other."""
    return numpy.repeat(starts - (sizes.cumsum() - sizes), sizes) + numpy.arange(sizes.sum())


def faces_of(grid: Any, ids: Any) -> tuple[Any, Any, Any]:
    """How many faces each cell has, how many corners each face has, and the points at those corners."""
    if hasattr(grid, "GetPolyhedronFaces"):
        cells, faces = grid.GetPolyhedronFaceLocations(), grid.GetPolyhedronFaces()
        first_faces, first_corners = vtk_to_numpy(cells.GetOffsetsArray()), vtk_to_numpy(faces.GetOffsetsArray())
        counts = first_faces[ids + 1] - first_faces[ids]
        own = vtk_to_numpy(cells.GetConnectivityArray())[ranges(first_faces[ids], counts)]
        sizes = first_corners[own + 1] - first_corners[own]
        return counts, sizes, vtk_to_numpy(faces.GetConnectivityArray())[ranges(first_corners[own], sizes)]
    # Before VTK 9.4, a cell is a run of numbers: its count of faces, then each face's count of corners and its points.
    stream, at = vtk_to_numpy(grid.GetFaces()), vtk_to_numpy(grid.GetFaceLocations())[ids] + 1
    counts = stream[at - 1]
    starts, first_faces = numpy.zeros(counts.sum(), int), counts.cumsum() - counts
    for face in range(counts.max()):
        has_more = counts > face
        starts[first_faces[has_more] + face] = at[has_more]
        at[has_more] += stream[at[has_more]] + 1
    return counts, stream[starts], stream[ranges(starts + 1, stream[starts])]


def split(grid: Any, ids: Any, gather: Callable[[Any, Any], dict[str, Any]]) -> Cells:
    """`gather` gives the values at some points and of some cells."""
    counts, sizes, corners = faces_of(grid, ids)
    first_corners = sizes.cumsum() - sizes
    following = numpy.arange(1, len(corners) + 1)
    following[first_corners + sizes - 1] = first_corners
    starts = first_corners[counts.cumsum() - counts]
    edge_counts = numpy.diff(starts, append=len(corners))

    def means(values: Any, firsts: Any, lengths: Any) -> Any:
        return numpy.repeat(numpy.add.reduceat(values, firsts, axis=-1) / lengths, lengths, axis=-1)

    values = gather(numpy.stack([corners, corners[following]]), numpy.repeat(ids, edge_counts))
    for name, ends in values.items():
        if ends.shape[1] == 2:
            centers = [means(ends[:, :1], first_corners, sizes), means(ends[:, :1], starts, edge_counts)]
            values[name] = numpy.concatenate([ends, *centers], axis=1)

    # If all faces are wound alike, each edge is passed once in each direction, and signs can tell what is outside.
    a, b = corners.astype(numpy.uint64), corners[following].astype(numpy.uint64)
    mixed = (a + numpy.uint64(1)) * (b + numpy.uint64(1)) * MIXER
    is_wound_alike = numpy.add.reduceat((a - b) * (mixed >> numpy.uint64(17)), starts) == 0
    spokes = values[XYZ][:, :3] - values[XYZ][:, 3:]
    volumes = dot(cross(spokes[:, 0], spokes[:, 1]), spokes[:, 2])
    is_outside = (volumes * means(volumes, starts, edge_counts) < 0) & numpy.repeat(is_wound_alike, edge_counts)
    return Cells(simplex(3), values | {SIGN: numpy.where(is_outside, -1.0, 1.0)[None, None]})
