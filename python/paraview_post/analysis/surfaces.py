"""Decides which side of a surface is its outside, however its faces are wound. A 2D wall of lines is treated alike.

Faces that share an edge form a patch, and are wound alike if they pass that edge in opposite directions. Patches are
joined by the coordinates of their open edges, which also joins those of different blocks and ranks.
"""

from typing import Any

import numpy
from vtkmodules.vtkFiltersCore import vtkFeatureEdges
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter

from ..errors import DataError
from . import ranks
from .cells import SIDE, XYZ, Cells, cross, dot
from .meshes import Mesh, meshes_of
from .pieces import CELLS, add_array, points_of, through


def join(count: int, owners: Any, keys: Any, is_forward: Any) -> tuple[Any, Any, Any, bool]:
    """Joins the owners of edges that have the same key.

    Gives each owner's part, whether it is wound against that part, the edges that have no partner, and whether
    there is a contradiction.
    """
    order = keys.argsort()
    ranked = keys[order]
    is_same = numpy.concatenate([[False], ranked[1:] == ranked[:-1], [False]])
    pairs = (is_same[1:-1] & ~is_same[:-2] & ~is_same[2:]).nonzero()[0]
    first, second = order[pairs], order[pairs + 1]
    a, b, differ = owners[first], owners[second], is_forward[first] == is_forward[second]
    is_faulty = bool((is_same[1:] & is_same[:-1]).any())
    # Each owner links to a lower one, as twice its number plus 1 if they are wound against each other.
    links = 2 * numpy.arange(count)
    while len(a):
        links[numpy.maximum(a, b)] = numpy.where(a == b, 2 * a, 2 * numpy.minimum(a, b) + differ)
        while ((further := links[links >> 1] ^ (links & 1)) != links).any():
            links = further
        a, b = links[a], links[b]
        a, b, differ = a >> 1, b >> 1, differ ^ ((a ^ b) & 1 != 0)
        is_faulty = is_faulty or bool((differ & (a == b)).any())
        a, b, differ = a[a != b], b[a != b], differ[a != b]
    is_root = links >> 1 == numpy.arange(count)
    unpaired = order[~is_same[1:] & ~is_same[:-1]] if len(keys) else order
    return (is_root.cumsum() - 1)[links >> 1], links & 1 != 0, unpaired, is_faulty


def numbered(points: Any, tolerance: float) -> Any:
    """The same number for points that coincide."""
    rounded = numpy.floor(points / tolerance + 0.318)  # Not 0.5, since round coordinates would lie on the edges.
    order = numpy.lexsort(rounded.T)
    numbers = numpy.zeros(len(points), int)
    numbers[order[1:]] = (numpy.diff(rounded[order], axis=0) != 0).any(axis=1).cumsum()
    return numbers


class Patches:
    """Those of one mesh."""

    def __init__(self, mesh: Mesh, origin: Any, wall_axis: Any) -> None:
        count, self.mesh = mesh.leaf.GetNumberOfCells(), mesh
        vectors, centers, edges = numpy.zeros((3, count)), numpy.zeros((3, count)), []
        for shape, ids, nodes in mesh.all_groups():
            assert shape
            xyz = numpy.ascontiguousarray(points_of(mesh.leaf, nodes).transpose(2, 0, 1), float) - origin[:, None, None]
            rim = nodes[shape.rim].astype(numpy.int64)
            centers[:, ids] = xyz[:, shape.rim].mean(axis=1)
            if mesh.dimension == 2:
                vectors[:, ids], ends = Cells(shape, {XYZ: xyz}).area_vectors(), numpy.roll(rim, -1, axis=0)
                is_forward, is_real = rim < ends, rim != ends
            else:  # The "edges" of a line are its two ends.
                vectors[:, ids], ends = cross(xyz[:, 1] - xyz[:, 0], wall_axis), rim
                is_forward, is_real = numpy.broadcast_to([[True], [False]], rim.shape), numpy.ones(rim.shape, bool)
            parts = numpy.broadcast_to(ids, rim.shape), numpy.minimum(rim, ends), numpy.maximum(rim, ends), is_forward
            edges.append([part.ravel() if is_real.all() else part[is_real] for part in parts])
        owners, low, high, is_forward = map(numpy.concatenate, zip(*edges or [[numpy.zeros(0, int)] * 4]))
        self.patch, self.is_turned, unpaired, is_faulty = join(count, owners, low << 32 | high, is_forward)
        signs, sizes = 1 - 2 * self.is_turned, numpy.sqrt(dot(vectors, vectors))

        def by_patch(values: Any) -> Any:
            return numpy.bincount(self.patch, values)

        self.summary = {
            "size": by_patch(sizes),
            "agreement": by_patch(signs * sizes),
            "volume": by_patch(signs * dot(vectors, centers)),
            "facing": numpy.column_stack([by_patch(signs * along) for along in vectors]),
            "middle": numpy.column_stack([by_patch(sizes * along) for along in centers]),
            "spread": by_patch(sizes * dot(centers, centers)),
            "owners": self.patch[owners[unpaired]],
            "ends": numpy.stack([points_of(mesh.leaf, low[unpaired]), points_of(mesh.leaf, high[unpaired])], axis=1)
            - origin,
            "is_forward": is_forward[unpaired] != self.is_turned[owners[unpaired]],
            "is_faulty": [is_faulty],
        }


def plane_of(meshes: list[Mesh]) -> Any:
    """The normal of the plane in which lines lie. For a straight line, it is z or else another axis across it."""
    samples = ranks.chained(
        lambda: [points_of(m.leaf, numpy.arange(0, n := m.leaf.GetNumberOfPoints(), n // 999 + 1)) for m in meshes]
    )
    points = numpy.concatenate(samples, dtype=float)
    points -= points.mean(axis=0)
    spreads, axes = numpy.linalg.eigh(points.T @ points)
    if spreads[0] > 1e-6 * spreads[2]:
        raise DataError("a force needs a surface, or lines that lie in one plane")
    if spreads[1] > 1e-12 * spreads[2]:
        return axes[:, 0] * numpy.sign(axes[abs(axes[:, 0]).argmax(), 0])
    across = min(numpy.eye(3)[::-1], key=lambda axis: round(float(abs(axis @ axes[:, 2])), 6))
    across = across - (across @ axes[:, 2]) * axes[:, 2]
    return across / numpy.linalg.norm(across)


def orient(meshes: list[Mesh], bounds: Any, wall_axis: Any, is_wall: bool, winding: int) -> dict[str, Any]:
    """Gives each mesh the cell data SIDE, which turns its normals outwards.

    An open part keeps the winding of most of it, unless it is a wall with a convex side. A `winding` of -1 says that
    the faces are known to point inwards. Only lines have a `wall_axis`.
    """
    origin, diagonal = (bounds[::2] + bounds[1::2]) / 2, float(numpy.linalg.norm(bounds[1::2] - bounds[::2]))
    dimension, is_nested = 2 if wall_axis is None else 1, False
    own: list[Patches] = []

    def summarise() -> list[dict[str, Any]]:
        own.extend(Patches(mesh, origin, wall_axis) for mesh in meshes)
        return [patches.summary for patches in own]

    by_rank = ranks.together(summarise)
    summaries = [summary for some in by_rank for summary in some]
    firsts = numpy.cumsum([0] + [len(summary["size"]) for summary in summaries])
    whole = {key: numpy.concatenate([summary[key] for summary in summaries]) for key in summaries[0]}
    owners = numpy.concatenate([summary["owners"] + first for summary, first in zip(summaries, firsts)])
    low, high = numbered(whole["ends"].reshape(-1, 3), 1e-6 * diagonal).reshape(-1, 2).T
    is_real = (low != high) | (dimension == 1)  # A Clip leaves edges of no length.
    owners, low, high = owners[is_real], low[is_real], high[is_real]
    whole |= {key: whole[key][is_real] for key in ("ends", "is_forward")}
    keys = numpy.minimum(low, high) << 32 | numpy.maximum(low, high)
    part, is_turned, unpaired, is_faulty = join(firsts[-1], owners, keys, whole["is_forward"] != (low > high))
    signs, count = 1 - 2 * is_turned, part.max() + 1

    def by_part(values: Any, parts: Any = part) -> Any:
        return numpy.column_stack([numpy.bincount(parts, column, count) for column in values.reshape(len(parts), -1).T])

    size, majority = by_part(whole["size"])[:, 0], numpy.where(by_part(signs * whole["agreement"])[:, 0] < 0, -1, 1)
    open_edges = numpy.bincount(part[owners[unpaired]], minlength=count)
    is_closed = (open_edges == 0) & (size > 0)
    # The volume between a part and the middle of its rim is positive if the normals point to its convex side.
    rims = by_part(whole["ends"][unpaired].mean(axis=1), part[owners[unpaired]]) if len(unpaired) else 0
    rims = rims / numpy.maximum(open_edges, 1)[:, None]
    volume = by_part(signs * whole["volume"])[:, 0] - (rims * by_part(signs[:, None] * whole["facing"])).sum(axis=1)
    is_convex = abs(volume) > 0.01 * size ** (1 + 1 / dimension)
    is_by_shape = is_closed | (is_convex & is_wall)
    sides = numpy.where(is_by_shape, numpy.sign(volume), majority)
    if is_closed.sum() > 1:
        cavities = find_cavities(
            is_closed, by_part(whole["middle"]), by_part(whole["spread"])[:, 0], size, sides * majority
        )
        is_nested = bool(cavities.any())
        sides[cavities] *= 1 if is_wall else -1

    turned = 0
    for patches, first in zip(own, firsts[sum(map(len, by_rank[: ranks.rank()])) :]):
        own_signs = signs[first + patches.patch] * (1 - 2 * patches.is_turned)
        own_sides = own_signs * sides[part[first + patches.patch]].astype(float)
        patches.mesh.cell_data[SIDE] = numpy.full_like(own_sides, winding) if winding else own_sides
        turned += int((own_signs != majority[part[first + patches.patch]]).sum())
    # With a known winding, the two sides of a baffle are no fault, though they branch and face each other.
    return {
        "open_parts": int((~is_closed & (size > 0)).sum()),
        "is_by_winding": bool((~is_by_shape & (size > 0)).any()),  # A part's shape did not tell its outside.
        "turned_faces": 0 if winding else sum(ranks.gather(turned)),  # They are wound against the rest of their part.
        "is_one_sided": not winding and bool(is_faulty or whole["is_faulty"].any()),  # A part twists or branches.
        "is_nested": not winding and is_nested,
    }


def find_cavities(is_closed: Any, middles: Any, spreads: Any, sizes: Any, windings: Any) -> Any:
    """The closed parts that lie within the largest and are wound against it, as a hole in a volume's boundary is."""
    sizes = numpy.where(sizes > 0, sizes, 1)
    centers = middles / sizes[:, None]
    radii = numpy.sqrt(abs(spreads / sizes - (centers**2).sum(axis=1)))
    outer = (radii * is_closed).argmax()
    is_within = numpy.linalg.norm(centers - centers[outer], axis=1) < 2 * radii[outer]
    return is_closed & is_within & (windings != windings[outer])


def rim_of(surface: Any) -> Any:
    edges = vtkFeatureEdges()
    edges.ExtractAllEdgeTypesOff()
    edges.BoundaryEdgesOn()
    edges.ColoringOff()
    return through(edges, surface)


def boundary_of(meshes: list[Mesh], tolerance: float) -> list[Mesh]:
    """The outer faces of volumes, or the outer edges of cells in the plane z = 0, with
    the cell data SIDE, which turns their normals away from their cells.
    """
    found: list[Mesh] = []

    def extract() -> list[Any]:
        for mesh in meshes:
            volume = mesh.leaf.NewInstance()
            volume.ShallowCopy(mesh.leaf)
            add_array(volume, CELLS, "#center", mesh.centers())
            volume.GetCellData().RemoveArray("vtkGhostType")
            surface = through(vtkDataSetSurfaceFilter(), volume)
            surface = rim_of(surface) if mesh.dimension == 2 else surface
            found.extend(meshes_of(surface) if surface.GetNumberOfCells() else [])
        return [faces.centers() for faces in found]

    by_rank = ranks.together(extract)
    centers = [middles for some in by_rank for middles in some]
    numbers = numbered(numpy.concatenate(centers), tolerance)
    is_shared = numpy.split(numpy.bincount(numbers)[numbers] > 1, numpy.cumsum([len(some) for some in centers]))
    first = sum(map(len, by_rank[: ranks.rank()]))
    for faces, middles, is_inner in zip(found, centers[first:], is_shared[first:]):
        outwards = middles - faces.cell_data.pop("#center")  # NaN for the faces of ghost cells.
        sides = numpy.zeros(len(middles))
        for shape, ids, nodes in faces.all_groups():
            assert shape
            xyz = points_of(faces.leaf, nodes).transpose(2, 0, 1)
            is_edge = faces.dimension == 1
            vectors = (
                cross(xyz[:, 1] - xyz[:, 0], numpy.eye(3)[2]) if is_edge else Cells(shape, {XYZ: xyz}).area_vectors()
            )
            sides[ids] = numpy.sign(dot(vectors, outwards[ids].T))
        faces.cell_data[SIDE], faces.left_out = sides, is_inner | numpy.isnan(sides)
    return found
