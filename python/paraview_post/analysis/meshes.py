"""Hands out the cells of any data set in small batches, which fit the processor's cache and cost no memory."""

import dataclasses
import functools
from typing import Any, Iterator

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellTypes, vtkGenericCell
from vtkmodules.vtkFiltersCore import vtkAppendFilter, vtkTriangleFilter
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter

from .. import events
from ..errors import require
from ..filters.blocks import with_cells
from . import polyhedra, shapes
from .cells import XYZ, Cells, dot
from .pieces import CELLS, POINTS, array_names, axes_of, ghosts, is_grid, points_of, through, values_of
from .shapes import Shape

LINE, TRIANGLE, POLYGON, PIXEL, QUAD, VOXEL, HEXAHEDRON, PYRAMID, POLYHEDRON = 3, 5, 7, 8, 9, 11, 12, 14, 42
# These have no shape functions over a reference cell of ours: polylines, strips, prisms and the like.
SPLIT_BY_VTK = [4, 6, 15, 16, 35, 36, 37, 41]
FIRST_OF_ANY_ORDER = 60  # From here on, a type does not tell its count of nodes.
CELLS_AT_ONCE = 1 << 16
VALUES_AT_ONCE = 10_000
Group = tuple[Shape | None, Any, Any]  # A shape, or None for polyhedra; the cells' ids; their points, by node and cell.


@functools.cache
def example_of(cell_type: int) -> Any:
    is_known = vtkCellTypes.GetClassNameFromTypeId(cell_type) != "UnknownClass"
    require(is_known, f"the data is damaged: it has cells of the type {cell_type}, which VTK does not know")
    cell = vtkGenericCell()
    cell.SetCellType(cell_type)
    return cell


@functools.cache
def type_dimension(cell_type: int) -> int:
    return int(example_of(cell_type).GetCellDimension())


def cell_types(grid: Any) -> Any:
    try:
        return vtk_to_numpy(grid.GetCellTypes())
    except TypeError:  # Before 6.1 it needs an argument. Since then, the older call can give None.
        return vtk_to_numpy(grid.GetCellTypesArray())


def distinct(numbers: Any) -> list[int]:
    low, high = int(numbers.min()), int(numbers.max())
    return [low] if low == high else [low + int(step) for step in numpy.bincount(numbers - low).nonzero()[0]]


class Mesh:
    """The cells of one dimension in one data set, without those that are ghosts or blanked."""

    dimension = 0

    def __init__(self, leaf: Any) -> None:
        self.leaf = leaf
        self.left_out = ghosts(leaf, CELLS)
        self.misordered = 0  # Cells whose nodes are in the order of another type.
        self.overfull: set[int] = set()  # Cells that list more nodes than their type has.
        self.lower_dimensions: list[int] = []  # Those of the data set's other cells.
        self.has_polyhedra = False
        self.is_curved = False  # Whether it has cells of a higher order.
        self.point_data, self.cell_data = (
            {name: values_of(leaf, kind, name) for name in array_names(leaf, kind) if name != "vtkGhostType"}
            for kind in (POINTS, CELLS)
        )

    def has(self, names: set[str]) -> bool:
        return names <= self.point_data.keys() | self.cell_data.keys()

    def own_cells(self) -> Any:
        """A flag for each cell of the data set."""
        return numpy.ones(self.leaf.GetNumberOfCells(), bool) if self.left_out is None else ~self.left_out

    def lies_on_higher_cells(self) -> bool:
        """Whether its cells are only faces or edges of others in the data set, as Gmsh writes them."""
        return False

    def groups(self, ids: Any) -> Iterator[Group]:
        raise NotImplementedError

    def any_of_points(self, flags: Any) -> Any:
        """For each cell, the bits that any of its points has."""
        raise NotImplementedError

    def heights(self, direction: Any) -> Iterator[Any]:
        """Of the points along a direction, some at a time."""
        if is_grid(self.leaf):
            (x, y, z), matrix, origin = axes_of(self.leaf)
            a, b, c = direction @ matrix
            layer = (a * x + b * y[:, None]).ravel() + direction @ origin
            for some in numpy.array_split(z, len(z) * len(layer) // (4 * CELLS_AT_ONCE) + 1):
                yield (layer + c * some[:, None]).ravel()
        else:
            points = points_of(self.leaf)
            for start in range(0, len(points), VALUES_AT_ONCE):
                x, y, z = points[start : start + VALUES_AT_ONCE].T.astype(float, order="C")
                yield direction[0] * x + direction[1] * y + direction[2] * z

    def values_at(self, nodes: Any, ids: Any) -> dict[str, Any]:
        def columns(values: Any, rows: Any) -> Any:
            taken = values.take(rows, axis=0)
            return numpy.ascontiguousarray(taken[None] if values.ndim == 1 else taken.transpose(2, 0, 1), float)

        if is_grid(self.leaf):
            xyz = numpy.ascontiguousarray(points_of(self.leaf, nodes).transpose(2, 0, 1))
        else:
            xyz = columns(points_of(self.leaf), nodes)
        found = {name: columns(values, nodes) for name, values in self.point_data.items()}
        return found | {name: columns(values, ids[None]) for name, values in self.cell_data.items()} | {XYZ: xyz}

    def all_groups(self, chosen: Any = None) -> Iterator[Group]:
        """`chosen` has a flag for each cell."""
        count = self.leaf.GetNumberOfCells()
        if self.left_out is not None:
            chosen = ~self.left_out if chosen is None else chosen & ~self.left_out
        ids = None if chosen is None else chosen.nonzero()[0]
        total = count if ids is None else len(ids)
        for start in range(0, total, CELLS_AT_ONCE):
            events.progress("", 0)
            stop = min(start + CELLS_AT_ONCE, total)
            yield from self.groups(numpy.arange(start, stop) if ids is None else ids[start:stop])

    def batches(self, chosen: Any = None) -> Iterator[tuple[Cells, int]]:
        """Each with the number of the mesh's cells that it stands for."""
        for shape, ids, nodes in self.all_groups(chosen):
            cost = 32 if shape is None or shape.weights is None else 3 if shape.is_affine else len(shape.weights)
            size = VALUES_AT_ONCE // cost + 1
            for start in range(0, len(ids), size):
                some = ids[start : start + size]
                if shape is None:
                    yield polyhedra.split(self.leaf, some, self.values_at), len(some)
                else:
                    own = numpy.ascontiguousarray(nodes[:, start : start + size], numpy.intp)
                    yield self.checked(Cells(shape, self.values_at(own, some))), len(some)

    def checked(self, cells: Cells) -> Cells:
        return cells

    def centers(self) -> Any:
        """For each cell, the mean of its points."""
        found = numpy.full((self.leaf.GetNumberOfCells(), 3), numpy.nan)
        for _, ids, nodes in self.all_groups():
            found[ids] = points_of(self.leaf, nodes).mean(axis=0, dtype=float)
        return found


class StructuredMesh(Mesh):
    def __init__(self, leaf: Any) -> None:
        super().__init__(leaf)
        extent = leaf.GetExtent()
        self.counts = [extent[2 * axis + 1] - extent[2 * axis] + 1 for axis in range(3)]
        self.strides = [1, self.counts[0], self.counts[0] * self.counts[1]]
        self.axes = [axis for axis in range(3) if self.counts[axis] > 1]
        self.dimension = len(self.axes)

    def groups(self, ids: Any) -> Iterator[Group]:
        steps = numpy.unravel_index(ids, [self.counts[axis] - 1 for axis in self.axes], order="F")
        corners = numpy.zeros(1, int)
        for axis in self.axes:
            corners = numpy.append(corners, corners + self.strides[axis])
        firsts = sum(step * self.strides[axis] for step, axis in zip(steps, self.axes))
        yield shapes.box(self.dimension, is_grid(self.leaf)), ids, corners[:, None] + firsts

    def any_of_points(self, flags: Any) -> Any:
        flags = flags.reshape([self.counts[axis] for axis in reversed(self.axes)])
        for axis in range(self.dimension):
            before = (slice(None),) * axis
            flags = flags[(*before, slice(1, None))] | flags[(*before, slice(-1))]
        return flags.ravel()


class UnstructuredMesh(Mesh):
    def __init__(self, leaf: Any, highest: int = 3) -> None:
        """It takes the highest dimension that the data set has, up to that one."""
        super().__init__(leaf)
        self.first_id, self.types = 0, None
        if leaf.IsA("vtkPolyData"):
            arrays = [leaf.GetVerts(), leaf.GetLines(), leaf.GetPolys()]
            *lower, self.dimension = [0] + [
                at for at, cells in enumerate(arrays[: highest + 1]) if cells.GetNumberOfCells()
            ]
            self.first_id, cells = (
                sum(one.GetNumberOfCells() for one in arrays[: self.dimension]),
                arrays[self.dimension],
            )
        else:
            cells, self.types = leaf.GetCells(), cell_types(leaf)
            kinds = distinct(self.types)
            *lower, self.dimension = sorted({at for at in map(type_dimension, kinds) if at <= highest})
            self.has_polyhedra = POLYHEDRON in kinds
            self.is_curved = any(kind > 20 and kind != POLYHEDRON for kind in kinds)
        self.offsets, self.nodes = vtk_to_numpy(cells.GetOffsetsArray()), vtk_to_numpy(cells.GetConnectivityArray())
        self.shapes: dict[tuple[int, int], Shape] = {}
        self.lower_dimensions = [at for at in lower if at]

    def dimensions_of_cells(self) -> Any:
        if self.types is None:
            return numpy.repeat(
                [0, 1, 2], [self.leaf.GetNumberOfVerts(), self.leaf.GetNumberOfLines(), self.leaf.GetNumberOfPolys()]
            )
        kinds = distinct(self.types)
        return numpy.bincount(kinds, list(map(type_dimension, kinds))).astype(numpy.uint8)[self.types]

    def own_cells(self) -> Any:
        return super().own_cells() & (self.dimensions_of_cells() == self.dimension)

    def lies_on_higher_cells(self) -> bool:
        if self.types is None:
            return False
        of_nodes = numpy.repeat(self.dimensions_of_cells(), numpy.diff(self.offsets))
        is_used = numpy.zeros(self.leaf.GetNumberOfPoints(), bool)
        is_used[self.nodes[of_nodes > self.dimension]] = True
        return bool(is_used[self.nodes[of_nodes == self.dimension]].all())

    def shape_for(self, cell_type: int, size: int, example: int) -> Shape:
        if cell_type == POLYGON:
            return shapes.polygon(size)
        if (cell_type, size) not in self.shapes:
            is_linear = cell_type <= PYRAMID
            self.shapes[cell_type, size] = (
                linear_shape(cell_type) if is_linear else shapes.shape_of(self.leaf.GetCell(example))
            )
        return self.shapes[cell_type, size]

    def rows(self, ids: Any) -> Iterator[tuple[int, Any, Any]]:
        """Cells of one type and size: the type, their ids, and their points by node and cell."""
        if len(self.offsets) <= self.leaf.GetNumberOfCells():
            ids = ids[(ids >= self.first_id) & (ids < self.first_id + len(self.offsets) - 1)]
        if not len(ids):
            return
        first, last = ids[0] - self.first_id, ids[-1] - self.first_id
        is_run = last - first + 1 == len(ids)
        own = slice(first, last + 1) if is_run else ids - self.first_id
        starts = self.offsets[own]
        sizes = self.offsets[1:][own] - starts
        types = None if self.types is None else self.types[own]
        all_sizes, all_types = distinct(sizes), [0] if types is None else distinct(types)
        for size in all_sizes:
            for cell_type in all_types:
                kind = cell_type or {2: LINE, 3: TRIANGLE, 4: QUAD}.get(size, POLYGON) * (types is None)
                if len(all_sizes) == len(all_types) == 1 and is_run:
                    yield kind, ids, self.nodes[starts[0] : starts[-1] + size].reshape(-1, size).T
                elif (fits := (sizes == size) & (True if types is None else types == cell_type)).any():
                    yield kind, ids[fits], self.nodes.take(starts[fits] + numpy.arange(size)[:, None])

    def groups(self, ids: Any) -> Iterator[Group]:
        for cell_type, own, nodes in self.rows(ids):
            if (
                type_dimension(cell_type) == self.dimension
                and cell_type < FIRST_OF_ANY_ORDER
                and cell_type not in (POLYGON, POLYHEDRON)
            ):
                needed, name = example_of(cell_type).GetNumberOfPoints(), vtkCellTypes.GetClassNameFromTypeId(cell_type)
                require(
                    len(nodes) >= needed, f"the data is damaged: cell {own[0]} is a {name} with only {len(nodes)} nodes"
                )
                self.overfull.update(own.tolist() if len(nodes) > needed else ())
                nodes = nodes[:needed]
            if type_dimension(cell_type) == self.dimension < len(nodes):
                yield None if cell_type == POLYHEDRON else self.shape_for(cell_type, len(nodes), own[0]), own, nodes

    def any_of_points(self, flags: Any) -> Any:
        found = numpy.zeros(self.leaf.GetNumberOfCells(), flags.dtype)
        for start in range(0, len(found), CELLS_AT_ONCE):
            for _, ids, nodes in self.rows(numpy.arange(start, min(start + CELLS_AT_ONCE, len(found)))):
                if len(nodes):
                    own = slice(ids[0], ids[-1] + 1) if ids[-1] - ids[0] + 1 == len(ids) else ids
                    found[own] = functools.reduce(numpy.bitwise_or, flags.take(nodes.T).T)
        return found

    def checked(self, cells: Cells) -> Cells:
        """Mends quads and hexahedra in the order of pixels and voxels, and the reverse, going by a sample of them."""
        shape = cells.shape
        is_box = shape is shapes.box(shape.dimension, True) and shape.dimension > 1
        if not is_box and shape is not linear_shape(QUAD) and shape is not linear_shape(HEXAHEDRON):
            return cells
        third, fourth = (3, 2) if is_box else (2, 3)

        def is_crossed(xyz: Any) -> Any:
            return dot(xyz[:, 1] - xyz[:, 0], xyz[:, third] - xyz[:, fourth]) < 0

        sample = cells.values[XYZ][:, :, ::61]
        if is_crossed(sample).any():
            wrong = is_crossed(cells.values[XYZ])
            self.misordered += int(wrong.sum())
            swapped = [0, 1, 3, 2, 4, 5, 7, 6][: sample.shape[1]]
            for values in cells.values.values():
                if values.shape[1] > 1:
                    values[:, :, wrong] = values[:, swapped][:, :, wrong]
        if is_box:  # A filter may have moved its points, so that it is no parallelepiped any more.
            slopes = (shape.to_slopes @ sample).reshape(3, shape.dimension, len(shape.weights), -1)
            if abs(slopes - slopes[:, :, :1]).max() > 1e-4 * abs(slopes).max():
                return dataclasses.replace(cells, shape=shapes.box(shape.dimension, False))
        return cells


class PointCloud(Mesh):
    """Particles, or a set of nodes. Data on its vertices counts as data on its points."""

    def __init__(self, leaf: Any) -> None:
        super().__init__(leaf)
        vertices = (
            leaf.GetVerts() if leaf.IsA("vtkPolyData") else leaf.GetCells() if leaf.IsA("vtkUnstructuredGrid") else None
        )
        nodes = vtk_to_numpy(vertices.GetConnectivityArray()) if vertices and leaf.GetNumberOfCells() else []
        if len(nodes) == leaf.GetNumberOfCells() == leaf.GetNumberOfPoints():
            self.point_data |= {name: values[numpy.argsort(nodes)] for name, values in self.cell_data.items()}
        self.cell_data = {}

    def own_cells(self) -> Any:
        return numpy.ones(self.leaf.GetNumberOfPoints(), bool)


@functools.cache
def linear_shape(cell_type: int) -> Shape:
    cell = example_of(cell_type)
    if cell_type in (PIXEL, VOXEL):
        return shapes.box(cell.GetCellDimension(), True)
    is_simplex = cell.GetNumberOfPoints() == cell.GetCellDimension() + 1
    return shapes.simplex(cell.GetCellDimension()) if is_simplex else shapes.shape_of(cell)


def meshes_of(leaf: Any) -> list[Mesh]:
    """One, or two if VTK has to split some of the cells first."""
    if is_grid(leaf) or leaf.IsA("vtkStructuredGrid"):
        return [StructuredMesh(leaf)]
    if leaf.IsA("vtkPolyData"):
        has_long_cells = leaf.GetNumberOfStrips() or leaf.GetLines().GetMaxCellSize() > 2
        return [UnstructuredMesh(through(vtkTriangleFilter(), leaf) if has_long_cells else leaf)]
    if not leaf.IsA("vtkUnstructuredGrid"):
        leaf = through(vtkAppendFilter(), leaf)
    if not set(distinct(cell_types(leaf))) & set(SPLIT_BY_VTK):
        return [UnstructuredMesh(leaf)]
    is_split = numpy.isin(cell_types(leaf), SPLIT_BY_VTK)
    parts = with_cells(leaf, ~is_split), through(vtkDataSetTriangleFilter(), with_cells(leaf, is_split))
    return [UnstructuredMesh(part) for part in parts if part.GetNumberOfCells()]


def all_meshes_of(leaf: Any) -> list[Mesh]:
    """One for each dimension that its cells have."""
    highest = meshes_of(leaf) if leaf.GetNumberOfCells() else []
    if not any(mesh.dimension for mesh in highest):
        return [PointCloud(leaf)]
    lower: list[Mesh] = [
        UnstructuredMesh(mesh.leaf, dimension) for mesh in highest for dimension in mesh.lower_dimensions
    ]
    return [mesh for mesh in highest if mesh.dimension] + lower
