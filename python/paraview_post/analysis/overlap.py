"""Checks whether cells cover any space twice.

Only the cells on a few planes through the mesh are looked at. Those cross any layer of halo cells and any second copy
of a mesh, and are few enough for VTK to search.
"""

import itertools
from typing import Any

import numpy
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkCommonDataModel import vtkGenericCell, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from ..filters.blocks import cell_centers, with_cells
from .cells import SHARE
from .meshes import POLYHEDRON, Mesh
from .pieces import is_grid, points_of

ALL_CELLS_UP_TO = 5000
CELLS_PROBED = 1500
MOST_REMEMBERED = 64

_known: dict[object, bool] = {}


def version_of(mesh: Mesh) -> object:
    """It is the same for as long as the mesh is, so that each mesh is checked once."""
    leaf = mesh.leaf
    points = leaf.GetPoints().GetData().GetMTime() if leaf.IsA("vtkPointSet") else None
    return (
        points,
        leaf.GetNumberOfCells(),
        leaf.GetBounds(),
        None if mesh.left_out is None else int(mesh.left_out.sum()),
    )


def places_of_planes(meshes: list[Mesh]) -> list[Any]:
    """The middle of the points, and the middle of the largest box that two blocks share, or else another place."""
    step = sum(mesh.leaf.GetNumberOfPoints() for mesh in meshes) // 997 + 1
    sample = numpy.concatenate(
        [points_of(mesh.leaf, numpy.arange(0, mesh.leaf.GetNumberOfPoints(), step)) for mesh in meshes]
    )
    places = list(numpy.quantile(sample, [0.5, 0.2], axis=0))
    boxes = [numpy.reshape(mesh.leaf.GetBounds(), (3, 2)).T for mesh in meshes[:40]]
    shared: list[Any] = [
        (numpy.maximum(a[0], b[0]), numpy.minimum(a[1], b[1])) for a, b in itertools.combinations(boxes, 2)
    ]
    if shared := [
        (low, high) for low, high in shared if (high >= low).all() and (high > low).sum() >= meshes[0].dimension
    ]:
        sizes = [numpy.prod(high - low, where=high > low) for low, high in shared]
        places[1] = sum(shared[numpy.argmax(sizes)]) / 2
    return places


def crossing(mesh: Mesh, places: list[Any]) -> Any:
    """For each cell, whether it has points on both sides of one of the planes. Each side of a plane is one bit."""
    flags = numpy.zeros(mesh.leaf.GetNumberOfPoints(), numpy.uint16)
    for axis, direction in enumerate(numpy.eye(3)):
        along = (
            numpy.concatenate(list(mesh.heights(direction))) if is_grid(mesh.leaf) else points_of(mesh.leaf)[:, axis]
        )
        for at, place in enumerate(places):
            flags |= (along > place[axis]).astype(numpy.uint16) << numpy.uint16(2 * (2 * axis + at))
    low_bits = numpy.uint16(0x555)
    sides = mesh.any_of_points(flags | ((~flags & low_bits) << numpy.uint16(1)))
    return sides & (sides >> numpy.uint16(1)) & low_bits != 0


def holds(grid: Any, index: int, place: Any) -> bool:
    cell, squared_distance = vtkGenericCell(), reference(0.0)
    grid.GetCell(index, cell)
    weights = [0.0] * cell.GetNumberOfPoints()
    is_inside = cell.EvaluatePosition(place, [0.0] * 3, reference(0), [0.0] * 3, squared_distance, weights) == 1
    return bool(is_inside and float(squared_distance) <= 1e-12 * cell.GetLength2())


def search(meshes: list[Mesh]) -> bool:
    is_small = sum(mesh.leaf.GetNumberOfCells() for mesh in meshes) <= ALL_CELLS_UP_TO
    places, joiner = [] if is_small else places_of_planes(meshes), vtkAppendFilter()
    for mesh in meshes:
        chosen = mesh.own_cells() & (True if is_small else crossing(mesh, places))
        chosen &= mesh.cell_data[SHARE] == 1 if SHARE in mesh.cell_data else True
        bare = mesh.leaf.NewInstance()
        bare.CopyStructure(mesh.leaf)
        joiner.AddInputData(with_cells(bare, chosen))
    joiner.Update()
    grid, locator = joiner.GetOutput(), vtkStaticCellLocator()
    if not (count := grid.GetNumberOfCells()):
        return False
    locator.SetDataSet(grid)
    locator.BuildLocator()
    centers, probed = cell_centers(grid), numpy.random.default_rng(0).permutation(count)[:CELLS_PROBED].tolist()
    found = 0
    for own in probed:
        other = locator.FindCell(center := centers[own])
        if other in (own, -1):
            continue
        if POLYHEDRON in map(grid.GetCellType, (own, other)):  # VTK cannot tell reliably what lies in one.
            found += bool(numpy.linalg.norm(center - centers[other]) ** 2 < 1e-12 * grid.GetCell(own).GetLength2())
        elif holds(grid, own, center):  # It must be well inside, since a sliver lies within rounding of its neighbour.
            found += holds(grid, other, center + 0.05 * (center - centers[other]))
        if found > len(probed) // 300:
            return True
    return False


def has_overlap(meshes: list[Mesh]) -> bool:
    """Takes meshes of one dimension."""
    if not meshes or meshes[0].dimension < 2 or (len(meshes) == 1 and is_grid(meshes[0].leaf)):
        return False
    key = tuple(map(version_of, meshes))
    if key not in _known:
        _known[key] = search(meshes)
        if len(_known) > MOST_REMEMBERED:
            del _known[next(iter(_known))]
    return _known[key]
