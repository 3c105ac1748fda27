"""What a finite-volume solver would find between its cells' centers and its boundary's faces."""

import collections
import math
from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_TETRA, vtkCellArray, vtkUnstructuredGrid

from ..errors import require
from ..filters import blocks
from .meshes import Mesh, meshes_of
from .pieces import CELLS, POINTS, add_array, points_of

ESTIMATED_SHEAR = "estimated shear"


def keys_of(points: Any) -> Any:
    """Equal for points that coincide, as those of a patch and its volume do, or those of two processors."""
    x, y, z = points.astype(float).T
    return x + y * numpy.pi + z * numpy.e**2


def loops_of(mesh: Mesh, ids: Any) -> list[tuple[int, list[int]]]:
    """The faces of some cells, each with its cell's place in `ids` and its points. A face is its own only face."""
    found = []
    for place, cell in enumerate(map(mesh.leaf.GetCell, ids.tolist())):
        for face in map(cell.GetFace, range(cell.GetNumberOfFaces())) if mesh.dimension == 3 else [cell]:
            found.append((place, list(map(face.GetPointId, range(face.GetNumberOfPoints())))))
    return found


class Fans:
    """Some cells, with their faces split into triangles."""

    def __init__(self, mesh: Mesh, is_chosen: Any) -> None:
        self.mesh, self.ids = mesh, (is_chosen & mesh.own_cells()).nonzero()[0]
        self.loops = loops_of(mesh, self.ids)
        rows = [(owner, loop[0], a, b) for owner, loop in self.loops for a, b in zip(loop[1:], loop[2:])]
        table = numpy.array(rows, int).reshape(-1, 4)
        self.owners, self.corners = table[:, 0], table[:, 1:]
        xyz = points_of(mesh.leaf, self.corners).astype(float)
        self.normals = numpy.cross(xyz[:, 1] - xyz[:, 0], xyz[:, 2] - xyz[:, 0])
        middles, sizes = xyz.mean(axis=1), numpy.linalg.norm(self.normals, axis=1)
        self.centroids = self.by_cell(middles * sizes[:, None]) / self.by_cell(sizes[:, None])
        if mesh.dimension == 3:
            apexes = self.centroids[self.owners]
            sizes = abs((self.normals * (middles - apexes)).sum(axis=1))[:, None]
            self.centroids = self.by_cell((0.75 * middles + 0.25 * apexes) * sizes) / self.by_cell(sizes)

    @classmethod
    def touching(cls, mesh: Mesh, keys: Any) -> "Fans":
        flags = numpy.isin(keys_of(points_of(mesh.leaf)), keys).astype(numpy.uint8)
        return cls(mesh, mesh.any_of_points(flags) != 0)

    def by_cell(self, values: Any) -> Any:
        return numpy.column_stack([numpy.bincount(self.owners, column, len(self.ids)) for column in values.T])

    def values(self, name: str) -> Any:
        values = self.mesh.cell_data[name][self.ids].astype(float)
        return values[:, None] if values.ndim == 1 else values


def means_around(keys: Any, around: list[Fans], name: str, width: int) -> Any:
    """At the points with these sorted keys, of the cells that have them, weighted by nearness. NaN if none has."""
    sums, weights = numpy.zeros((len(keys), width)), numpy.zeros((len(keys), 1))
    for fans in (one for one in around if name in one.mesh.cell_data and len(one.ids)):
        cells, nodes = numpy.unique([fans.owners.repeat(3), fans.corners.ravel()], axis=1)
        points = points_of(fans.mesh.leaf, nodes)
        is_wanted = numpy.isin(own := keys_of(points), keys)
        cells, places = cells[is_wanted], keys.searchsorted(own[is_wanted])
        nearness = 1 / numpy.linalg.norm(points[is_wanted] - fans.centroids[cells], axis=1, keepdims=True)
        numpy.add.at(sums, places, fans.values(name)[cells] * nearness)
        numpy.add.at(weights, places, nearness)
    return sums / weights


def tetrahedra_with_values(mesh: Mesh, is_chosen: Any, patches: list[Mesh]) -> Any:
    """They join each cell's center to its faces, as OpenFOAM's cellPoint does. The patches set their own points."""
    fans, grid, points, cells = Fans(mesh, is_chosen), vtkUnstructuredGrid(), vtkPoints(), vtkCellArray()
    if not len(fans.ids):
        return grid
    corners = points_of(mesh.leaf, fans.corners.ravel())
    keys, firsts, numbers = numpy.unique(keys_of(corners), return_index=True, return_inverse=True)
    points.SetData(numpy_to_vtk(numpy.concatenate([corners[firsts], fans.centroids]), deep=True))
    nodes = numpy.column_stack([numbers.reshape(-1, 3), len(keys) + fans.owners])
    cells.SetData(4, numpy_to_vtkIdTypeArray(nodes.ravel().astype(numpy.int64), deep=True))
    grid.SetPoints(points)
    grid.SetCells(VTK_TETRA, cells)
    inside, outside = [Fans.touching(mesh, keys)], [Fans.touching(patch, keys) for patch in patches]
    for name in mesh.cell_data:
        own = fans.values(name)
        of_cells, of_faces = (means_around(keys, around, name, own.shape[1]) for around in (inside, outside))
        add_array(grid, POINTS, name, numpy.concatenate([numpy.where(numpy.isnan(of_faces), of_cells, of_faces), own]))
    return grid


def shear_on(patch: Mesh, volumes: list[Mesh], molecular: float, factors_of_turbulent: list[str]) -> Any:
    faces = Fans(patch, True)
    normals = faces.by_cell(faces.normals)
    normals /= numpy.linalg.norm(normals, axis=1, keepdims=True)
    keys, slopes = keys_of(points_of(patch.leaf)), numpy.full((len(faces.ids), 3), numpy.nan)
    with_points = collections.defaultdict(list)  # The two sides of a baffle have the same points.
    for face, loop in faces.loops:
        with_points[frozenset(keys[loop].tolist())].append(face)
    on_wall = faces.values("U")
    for cells in (Fans.touching(volume, keys) for volume in volumes):
        cell_keys, velocities = keys_of(points_of(cells.mesh.leaf)), cells.values("U")
        for cell, loop in cells.loops:
            for face in with_points.get(frozenset(cell_keys[loop].tolist()), ()):
                if (distance := normals[face] @ (faces.centroids[face] - cells.centroids[cell])) > 0:
                    slopes[face] = (velocities[cell] - on_wall[face]) / distance
    require(not numpy.isnan(slopes).any(), "some faces of the wall have no cell beside them, so their shear is unknown")
    require(patch.has(set(factors_of_turbulent)), f"the wall's shear needs the arrays {factors_of_turbulent} loaded")
    turbulent = math.prod(map(faces.values, factors_of_turbulent)) if factors_of_turbulent else 0
    return (molecular + turbulent) * (slopes - normals * (slopes * normals).sum(axis=1, keepdims=True))


def walls_with_shear(data: Any, viscosity: dict[str, Any]) -> Any:
    """Only the patches, with the stress that acts on them, from the velocity in the cells beside them."""
    copy, leaves = blocks.copied(data)
    meshes = [meshes_of(leaf)[0] if leaf and leaf.GetNumberOfCells() else None for leaf in leaves]
    volumes = [mesh for mesh in meshes if mesh and mesh.dimension == 3 and mesh.has({"U"})]
    patches = [mesh if mesh and mesh.dimension == 2 and mesh.has({"U"}) else None for mesh in meshes]
    for patch in filter(None, patches):
        add_array(patch.leaf, CELLS, ESTIMATED_SHEAR, shear_on(patch, volumes, **viscosity))
    return blocks.with_blocks(copy, [patch and patch.leaf for patch in patches])
