"""The part of a mesh that lies in a box, meets conditions, or lies on a plane. Cells are cut, and not taken whole."""

import dataclasses
from typing import Any, Iterable, Iterator

import numpy

from ..errors import require
from .cells import LEVEL, NORMAL, SIDE, SIGN, XYZ, Cells, cross, unit
from .meshes import Mesh

MOST_REGIONS = 200


@dataclasses.dataclass
class Limit:
    """Holds where `factors @ values[key] - offset` is negative, and unless it is strict, where that is zero."""

    key: str
    factors: Any
    offset: float
    is_strict: bool = False
    tolerance: float = 0.0  # What is this close to zero counts as zero.

    def level_in(self, cells: Cells) -> Any:
        values = cells.values[self.key]
        level = numpy.einsum("c,ckn->kn", self.factors, values)[None] - self.offset
        level[abs(level) <= self.tolerance] = 0
        return level

    def holds(self, level: Any) -> Any:
        return level < -self.tolerance if self.is_strict else level <= self.tolerance

    def levels_of(self, mesh: Mesh) -> Iterable[Any]:
        """At the points, some at a time."""
        parts = mesh.heights(self.factors) if self.key == XYZ else [mesh.point_data[self.key] * self.factors[0]]
        return (part - self.offset for part in parts)

    def mirrored(self) -> "Limit":
        return dataclasses.replace(self, factors=-self.factors, offset=-self.offset)

    def negated(self) -> "Limit":
        return dataclasses.replace(self.mirrored(), is_strict=not self.is_strict)


def limits_of_box(box: list[float], tolerance: float) -> list[Limit]:
    signs = [-1, 1] * 3
    return [Limit(XYZ, sign * numpy.eye(3)[at // 2], sign * box[at], False, tolerance) for at, sign in enumerate(signs)]


def limits_of_condition(key: str | int, operator: str, value: float, tolerance: float) -> list[Limit]:
    """`key` is a field's, or the number of a coordinate."""
    factors = numpy.eye(3)[key] if isinstance(key, int) else numpy.ones(1)
    key, tolerance = (XYZ, tolerance) if isinstance(key, int) else (key, 1e-7 * abs(value) if "=" in operator else 0)
    below = Limit(key, factors, value, operator in "<>", tolerance)
    return [below] * (operator[0] != ">") + [below.mirrored()] * (operator[0] != "<")


def without_overlap(alternatives: list[list[Limit]]) -> list[list[Limit]]:
    """Regions that cover the same, but each place once. Each alternative loses what the earlier ones have."""
    regions: list[list[Limit]] = []
    for index, limits in enumerate(alternatives):
        parts = [limits]
        for earlier in alternatives[:index]:
            parts = [[*part, *earlier[:at], limit.negated()] for part in parts for at, limit in enumerate(earlier)]
        regions += parts
    require(len(regions) <= MOST_REGIONS, "'where' has too many alternatives; make an array with a Calculator first")
    return regions


def sides_of_cells(mesh: Mesh, limit: Limit) -> tuple[Any, Any]:
    """For each cell, whether the limit holds at any of its points, and whether it fails at any."""
    if limit.key in mesh.cell_data:
        holds = limit.holds(mesh.cell_data[limit.key] * limit.factors[0] - limit.offset)
        return holds, ~holds
    flags = mesh.any_of_points(numpy.concatenate([2 - limit.holds(part).view("u1") for part in limit.levels_of(mesh)]))
    return flags & 1 != 0, flags > 1


def clipped(cells: Cells, limits: list[Limit], wall_axis: Any = None) -> list[Cells]:
    parts = [whole := cells.simplices()]
    if whole.shape.dimension == 2 or wall_axis is not None:  # Cutting loses the winding.
        xyz = whole.values[XYZ]
        vectors = whole.area_vectors() if wall_axis is None else cross(xyz[:, 1] - xyz[:, 0], wall_axis)
        whole.values[NORMAL] = unit(vectors)[:, None] * whole.values.get(SIGN, 1) * whole.values.get(SIDE, 1)
    for limit in limits:
        for part in parts:
            part.values[LEVEL] = limit.level_in(part)
        parts = [piece for part in parts for piece in part.below_level(not limit.is_strict) if len(piece)]
    return parts


class Region:
    """Hands out its cells, and counts those of the mesh that it takes whole and that it cuts."""

    def __init__(self, limits: list[Limit], plane: Limit | None = None) -> None:
        self.limits, self.plane = limits, plane
        self.whole_cells = self.cut_cells = 0
        self.may_miss_faces = False  # Whether the plane is touched by other numbers of cells from below and from above.
        self.touches_nodes = False

    def cells_in(self, mesh: Mesh, wall_axis: Any) -> Iterator[Cells]:
        if any(limit.key not in {XYZ, *mesh.point_data, *mesh.cell_data} for limit in self.limits):
            return
        chosen: Any = None
        is_cut: Any = None
        for limit in self.limits:
            holds, fails = sides_of_cells(mesh, limit)
            if limit.key in mesh.point_data and mesh.is_curved:  # Between its nodes, a value can go beyond theirs.
                holds, fails = holds | True, fails | True
            chosen, is_cut = (holds, fails) if chosen is None else (chosen & holds, is_cut | fails)
        cutting = [limit for limit in self.limits if limit.key not in mesh.cell_data]
        if self.plane:
            yield from self.sections(mesh, self.plane, chosen, cutting)
            return
        for cells, count in mesh.batches(None if chosen is None else chosen & ~is_cut):
            self.whole_cells += count
            yield cells
        for cells, count in () if chosen is None else mesh.batches(chosen & is_cut):
            self.cut_cells += count
            yield from clipped(cells, cutting, wall_axis)

    def sections(self, mesh: Mesh, plane: Limit, chosen: Any, cutting: list[Limit]) -> Iterator[Cells]:
        sides = [(part > plane.tolerance).view("u1") + (part >= -plane.tolerance) for part in plane.levels_of(mesh)]
        flags = mesh.any_of_points(1 << numpy.concatenate(sides))  # 1 for below, 2 for on the plane, and 4 for above.
        self.touches_nodes |= bool((flags & 2).any())
        self.may_miss_faces |= numpy.count_nonzero(flags == 3) not in (0, numpy.count_nonzero(flags == 6))
        for cells, count in mesh.batches(flags > 4 if chosen is None else (flags > 4) & chosen):
            self.cut_cells += count
            cells.values[LEVEL] = plane.level_in(cells)
            for section in cells.section():
                yield from clipped(section, cutting) if cutting else [section]
