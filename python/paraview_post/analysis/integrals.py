"""Integrals, means, extremes, fluxes and forces over a data set, a part of it, or a plane through it."""

from typing import Any

import numpy

from ..errors import require
from . import nodes, overlap, ranks, revolution, surfaces
from .cells import SHARE, SIDE, XYZ
from .fields import Fields, runaway, with_only
from .meshes import Mesh, all_meshes_of
from .pieces import POINTS, has_hidden_cells, is_grid, leaves, points_of
from .regions import Limit, Region, limits_of_box, limits_of_condition, without_overlap
from .sketches import Marks, some_points
from .sums import SHEAR, SIZES, WEIGHT, Sums, Wanted, result_of

Answer = dict[str, Any]
COUNTS = ("cells", "cut_cells", "folded", "misordered", "overfull", "curved", "lacking")


def meshes_by_field(data: Any, fields: Fields) -> tuple[list[Mesh], dict[str, int]]:
    """All meshes, and for each field the highest dimension at which it is found, or -1.

    Only cells of that dimension are integrated, so that a volume's boundary patches are not added to it.
    """
    meshes: list[Mesh] = []
    names, needed = [name for name in fields if not name.startswith("#")], {WEIGHT, SHEAR} & fields.keys()

    def prepare() -> dict[str, int]:
        filled = (leaf for _, leaf in leaves(data) if leaf.IsA("vtkDataSet") and leaf.GetNumberOfPoints())
        meshes.extend(mesh for leaf in filled for mesh in all_meshes_of(with_only(leaf, fields)))
        return {
            name: max((mesh.dimension for mesh in meshes if mesh.has({name, *needed})), default=-1) for name in names
        }

    by_rank = ranks.together(prepare)
    return meshes, {name: max(found[name] for found in by_rank) for name in names}


def bounds_and_tolerance(meshes: list[Mesh]) -> tuple[Any, float]:
    """The tolerance is how far rounding may have moved a point."""

    def own() -> list[Any]:
        return [
            (mesh.leaf.GetBounds(), not is_grid(mesh.leaf) and points_of(mesh.leaf).dtype.itemsize == 4)
            for mesh in meshes
        ]

    boxes, are_single = zip(*ranks.chained(own))
    bounds = numpy.column_stack([numpy.min(boxes, axis=0)[::2], numpy.max(boxes, axis=0)[1::2]]).ravel()
    return bounds, float(abs(bounds).max()) * (1.2e-7 if any(are_single) else 1e-12)


def add_up(meshes: list[Mesh], fields: Fields, regions: list[Region], wanted: Wanted) -> tuple[dict[str, Sums], Answer]:
    """Also gives counts of the cells, and of their faults."""
    names = [name for name in fields if not name.startswith("#")]
    needed = {WEIGHT, SHEAR} & fields.keys()
    is_plain = (
        not needed and wanted.about is None and wanted.axis is None and not (regions[0].limits or regions[0].plane)
    )

    def own() -> tuple[dict[str, Sums], Answer]:
        sums = {name: Sums(name, fields[name], wanted) for name in names}
        counts = dict.fromkeys(COUNTS, 0)
        for mesh in meshes:
            present = [sums[name] for name in names if mesh.has({name, *needed})]
            counts["lacking"] += 0 if mesh.has(set(fields)) else mesh.leaf.GetNumberOfCells()
            slow = [one for one in present if not (is_plain and one.add_grid(mesh))]
            counts["cells"] += mesh.leaf.GetNumberOfCells() if present and not slow else 0
            for cells in (
                (cells for region in regions for cells in region.cells_in(mesh, wanted.wall_axis)) if slow else ()
            ):
                rule = wanted.quadrature(cells)
                counts["folded"] += rule.folded
                for one in slow:
                    one.add(rule)
            counts["misordered"] += mesh.misordered
            counts["overfull"] += len(mesh.overfull)
            counts["curved"] += mesh.is_curved
        counts["cut_cells"] = sum(region.cut_cells for region in regions)
        counts["cells"] += counts["cut_cells"] + sum(region.whole_cells for region in regions)
        return sums, counts

    (sums, counts), *others = ranks.together(own)
    for other_sums, other_counts in others:
        counts = {key: count + other_counts[key] for key, count in counts.items()}
        for name in names:
            sums[name].merge(other_sums[name])
    return sums, counts


def overlaps(data: Any, meshes: list[Mesh]) -> bool:
    """The levels of an AMR grid lie on top of each other by design, and its reader blanks what is refined."""
    return not data.IsA("vtkOverlappingAMR") and any(ranks.together(lambda: overlap.has_overlap(meshes)))


def weighted_mean(data: Any, field: dict[str, Any], is_geographic: bool) -> Answer:
    meshes, dimensions = meshes_by_field(data, {"value": field})
    if (dimension := dimensions["value"]) < 1:
        return {}
    meshes = [mesh for mesh in meshes if mesh.dimension == dimension]
    sums, counts = add_up(meshes, {"value": field}, [Region([])], Wanted(True, is_geographic))
    mean = result_of(sums["value"], dimension)["mean"]
    found = {"weighted_mean": mean, "weighted_by": SIZES[dimension], "counts": counts}
    return (
        {} if mean is None else found | {"overlaps": overlaps(data, [mesh for mesh in meshes if mesh.has({"value"})])}
    )


def covered(sums: dict[str, Sums]) -> float:
    return float(sum(one.totals["size"] + one.totals["unknown"] for one in sums.values()))


class Integration:
    """Of the fields whose highest cells have one dimension.

    `place` has a `plane`, a `box` and `alternatives`, any of which may be empty. With `about`, it asks for a force.
    """

    def __init__(self, every: list[Mesh], dimension: int, fields: Fields, place: Answer, is_geographic: bool) -> None:
        self.every, self.dimension, self.fields, self.place = every, dimension, fields, place
        self.names = [name for name in fields if not name.startswith("#")]
        self.meshes = [mesh for mesh in every if mesh.dimension == dimension]
        self.bounds, self.tolerance = bounds_and_tolerance(self.meshes)
        self.wanted = Wanted(False, is_geographic, about=numpy.array(place["about"], float) if place["about"] else None)
        self.wanted.marks = Marks() if place["is_marked"] else None
        self.answer: Answer = {}
        conditions = [
            [
                limit
                for key, sign, value in comparisons
                for limit in limits_of_condition(key, sign, value, self.tolerance)
            ]
            for comparisons in place["alternatives"]
        ]
        box = place["box"]
        shifts = [-360, 0, 360] if is_geographic and box and box[1] - box[0] <= 360 else [0]
        boxes = (
            [limits_of_box(numpy.add(box, [shift] * 2 + [0] * 4).tolist(), self.tolerance) for shift in shifts]
            if box
            else [[]]
        )
        self.choices = [limits + of_box for limits in without_overlap(conditions) for of_box in boxes]
        self.plane: Limit | None = None
        if place["plane"]:
            self.wanted.normal = numpy.array(place["plane"][3:]) / numpy.linalg.norm(place["plane"][3:])
            self.plane = Limit(XYZ, self.wanted.normal, self.wanted.normal @ place["plane"][:3], False, self.tolerance)
        self.has_nodes = not self.plane  # A plane has them only where it passes through them.

    def regions(self, plane: Limit | None = None) -> list[Region]:
        return [Region(limits, plane) for limits in self.choices]

    def over_plane(self, meshes: list[Mesh], plane: Limit) -> tuple[dict[str, Sums], Answer]:
        found = add_up(meshes, self.fields, sections := self.regions(plane), self.wanted)
        flags = ranks.gather([(section.may_miss_faces, section.touches_nodes) for section in sections])
        may_miss_faces, touches_nodes = numpy.concatenate(flags).any(axis=0)
        self.has_nodes |= bool(touches_nodes)
        if not may_miss_faces:
            return found
        # Faces that lie in the plane count with the cells above it. On the data's boundary, there may be none.
        other = add_up(meshes, self.fields, self.regions(plane.mirrored()), self.wanted)
        return max(found, other, key=lambda one: float(f"{covered(one[0]):.9g}"))

    def over_cells(self) -> tuple[dict[str, Sums], Answer, int]:
        meshes, dimension, wanted = self.meshes, self.dimension, self.wanted
        vectors = [
            name for name in self.names if self.fields[name]["is_vector"] and not self.fields[name]["is_reduced"]
        ]
        is_by_flow = WEIGHT in self.fields and self.fields[WEIGHT]["is_vector"]
        is_surface = dimension == (2 if wanted.axis is None else 1)
        require(not is_by_flow or dimension < 3, "weight='flux' needs a surface: give a `part` or a `plane`")
        if wanted.about is not None and (dimension == 3 or dimension == 2 and self.place["is_plane_flow"]):
            wanted.wall_axis = numpy.array([0.0, 0, 1]) if dimension == 2 else None
            meshes, dimension = surfaces.boundary_of(meshes, 8 * self.tolerance), dimension - 1
            self.answer["is_boundary"] = True
            for mesh in meshes:
                mesh.cell_data[SIDE] *= -1  # The mesh is the fluid.
        elif wanted.about is not None or is_by_flow or (vectors and is_surface):
            wanted.wall_axis = surfaces.plane_of(meshes) if dimension == 1 else None
            self.answer["orientation"] = surfaces.orient(
                meshes, self.bounds, wanted.wall_axis, wanted.about is not None, self.place["winding"]
            )
        sums, counts = add_up(meshes, self.fields, self.regions(), wanted)
        # Cell data has no divergence, so its flux is taken through the outer faces.
        names = [name for name in vectors if "flux" not in sums[name].totals and sums[name].totals["size"]]
        is_whole = not (
            self.choices[0] or wanted.is_geographic or any(ranks.gather(any(SHARE in one.cell_data for one in meshes)))
        )
        if names and dimension == 3 and is_whole:
            chosen = {name: field for name, field in self.fields.items() if name in names or name == WEIGHT}
            on_faces, _ = add_up(surfaces.boundary_of(meshes, 8 * self.tolerance), chosen, [Region([])], Wanted())
            for name in names:
                sums[name].totals["flux"] = on_faces[name].totals["flux"]
        return sums, counts, dimension

    def extend_extremes(self, sums: dict[str, Sums]) -> None:
        """Shells, beams and boundary patches add nothing to a volume, but the highest value may well be on one."""
        lower = [
            mesh for mesh in self.every if mesh.dimension < self.dimension and any(mesh.has({name}) for name in sums)
        ]
        own = [(mesh.dimension, int(mesh.own_cells().sum()), mesh.lies_on_higher_cells()) for mesh in lower]
        kinds = [kind for some in ranks.gather(own) for kind in some]
        for dimension in sorted({dimension for dimension, _, _ in kinds if dimension > bool(self.plane)}):
            meshes = [mesh for mesh in lower if mesh.dimension == dimension]
            found, _ = add_up(meshes, self.fields, self.regions(self.plane), Wanted())
            for name, one in found.items():
                for key, extreme in one.extremes.items():
                    sums[name].note_extreme(key, *extreme)
        beside = [
            (dimension, count)
            for dimension, count, is_face in kinds
            if not (is_face or dimension and self.place["has_patches"])
        ]
        self.answer["has_faces"] = len(beside) < len(kinds)
        self.answer["beside"] = [
            [at, sum(count for dimension, count in beside if dimension == at)] for at in sorted(dict(beside))[::-1]
        ]

    def of_nodes(self, name: str, in_full: bool) -> Answer:
        on_plane = [self.plane, self.plane.mirrored()] if self.plane else []
        meshes = {
            id(mesh.leaf): mesh
            for mesh in self.every
            if mesh.dimension <= self.dimension and (in_full or mesh.dimension)
        }
        return nodes.add_up(
            list(meshes.values()), name, self.fields[name], [limits + on_plane for limits in self.choices], in_full
        )

    def run(self) -> Answer:
        is_force, axis = self.wanted.about is not None, self.place["axis"]
        if not self.dimension:
            require(not is_force, "a force needs a surface; for nodal forces, leave out `force` and read `sum`")
            return {"measure": "count", "arrays": {name: self.of_nodes(name, True) for name in self.names}}
        require(self.dimension > 1 or not self.plane, "a plane needs surfaces or volumes")
        angle = 0 if axis is None else revolution.sector_angle(self.meshes, axis)
        self.wanted.axis = None if angle else axis
        sums, counts, dimension = (
            (*self.over_plane(self.meshes, self.plane), self.dimension - 1) if self.plane else self.over_cells()
        )
        if axis is not None:
            self.answer["sector"], dimension = float(numpy.degrees(angle)), dimension + (not angle)
            for one in sums.values():
                revolution.complete(one, axis, 2 * numpy.pi / angle if angle else 1, self.wanted.about)
        if not is_force:
            self.extend_extremes(sums)
        arrays = {name: result_of(one, dimension) for name, one in sums.items()}
        has_cell_limits = any(
            field["association"] != POINTS for key, field in self.fields.items() if key.startswith("#")
        )
        is_blanked = any(ranks.gather(any(has_hidden_cells(mesh.leaf) for mesh in self.meshes)))
        for name in self.names if self.has_nodes and not (is_force or has_cell_limits or is_blanked) else ():
            arrays[name] |= self.of_nodes(name, False) if self.fields[name]["association"] == POINTS else {}
        self.answer |= {"marks": self.wanted.marks.shapes()} if self.wanted.marks else {}
        is_flat = bool((self.bounds[::2] == self.bounds[1::2]).any()) and self.dimension == 2
        return self.answer | {"measure": SIZES[dimension], "counts": counts, "arrays": arrays, "is_flat": is_flat}


def integrate(data: Any, fields: Fields, place: Answer, is_geographic: bool) -> Answer:
    """Without `measure`, the answer is that of empty data."""
    meshes, dimensions = meshes_by_field(data, fields)
    helpers = {key: field for key, field in fields.items() if key not in dimensions}
    answer: Answer = {}
    arrays: Answer = {name: {"integral": None, "mean": None} for name in dimensions}
    for dimension in sorted(set(dimensions.values()) - {-1}, reverse=True):
        own = {name: fields[name] for name in dimensions if dimensions[name] == dimension}
        found = Integration(meshes, dimension, own | helpers, place, is_geographic).run()
        arrays |= found["arrays"]
        # The two sides of a baffle, and the patches between two regions, lie on top of each other by design.
        if not answer and place["is_first"] and not place["about"] and not (place["has_patches"] and dimension < 3):
            found["overlaps"] = overlaps(
                data, [mesh for mesh in meshes if mesh.dimension == dimension and any(mesh.has({name}) for name in own)]
            )
        answer = answer or found
    is_whole = not (place["plane"] or place["box"] or any(place["alternatives"]))
    if place["is_marked"] and is_whole and not len(answer.get("marks", ())):  # Grids and nodes take a quicker way.
        answer["marks"] = some_points(data)

    def runaways() -> list[tuple[str, list[float]]]:
        values = ((name, (mesh.point_data | mesh.cell_data).get(name)) for mesh in meshes for name in dimensions)
        return [(name, runaway(some)) for name, some in values if some is not None]

    return answer | {"arrays": arrays, "runaways": {name: sizes for name, sizes in ranks.chained(runaways) if sizes}}
