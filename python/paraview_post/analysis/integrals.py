"""Integrals, means, extremes, fluxes and forces over a data set, a part of it, or a plane through it."""

import dataclasses
from typing import Any

import numpy

from . import ranks, surfaces
from .cells import SIDE, XYZ
from .fields import Fields, runaway, with_only
from .meshes import Mesh, meshes_of
from .pieces import is_grid, points_of, with_cells
from .quadrature import Quadrature
from .regions import Limit, Region, limits_of_box, limits_of_condition
from .sums import SHEAR, WEIGHT, Sums, Wanted

Answer = dict[str, Any]
SIZES = {1: "length", 2: "area", 3: "volume"}


def highest_meshes(data: Any, fields: Fields) -> tuple[list[Mesh], int]:
    """Only the cells of the highest dimension count, so that a volume's boundary patches are not added to it."""
    own: list[Mesh] = []

    def prepare() -> int:
        own.extend(mesh for leaf in with_cells(data) for mesh in meshes_of(with_only(leaf, fields)))
        return max((mesh.dimension for mesh in own), default=0)

    dimension = max(ranks.together(prepare))
    return [mesh for mesh in own if mesh.dimension == dimension > 0], dimension


def bounds_and_tolerance(data: Any) -> tuple[Any, float]:
    """The tolerance is how far rounding may have moved a point."""

    def own() -> list[Any]:
        leaves = with_cells(data)
        return [(leaf.GetBounds(), not is_grid(leaf) and points_of(leaf).dtype.itemsize == 4) for leaf in leaves]

    boxes, are_single = zip(*ranks.chained(own) or [([0.0] * 6, False)])
    bounds = numpy.column_stack([numpy.min(boxes, axis=0)[::2], numpy.max(boxes, axis=0)[1::2]]).ravel()
    return bounds, float(abs(bounds).max()) * (1.2e-7 if any(are_single) else 1e-12)


def add_up(meshes: list[Mesh], fields: Fields, regions: list[Region], wanted: Wanted) -> tuple[dict[str, Sums], Answer]:
    """Also gives counts of the cells, and of their faults."""
    names = [name for name in fields if not name.startswith("#")]
    needed = {WEIGHT, SHEAR} & fields.keys()
    is_plain = not needed and wanted.about is None and not (regions[0].limits or regions[0].plane)

    def own() -> tuple[dict[str, Sums], Answer]:
        sums = {name: Sums(name, fields[name], wanted) for name in names}
        counts = dict.fromkeys(("cells", "cut_cells", "folded", "misordered", "curved", "lacking"), 0)
        for mesh in meshes:
            has = mesh.point_data.keys() | mesh.cell_data.keys()
            present = [sums[name] for name in names if name in has and needed <= has]
            counts["lacking"] += mesh.leaf.GetNumberOfCells() if fields.keys() - has else 0
            slow = [one for one in present if not (is_plain and one.add_grid(mesh))]
            counts["cells"] += mesh.leaf.GetNumberOfCells() if present and not slow else 0
            for cells in (
                (cells for region in regions for cells in region.cells_in(mesh, wanted.wall_axis)) if slow else ()
            ):
                rule = Quadrature(cells, wanted.is_geographic, wanted.wall_axis)
                counts["folded"] += rule.folded
                for one in slow:
                    one.add(rule)
            counts["misordered"] += mesh.misordered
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


def result_of(sums: Sums, dimension: int) -> Answer:
    totals = {key: numpy.asarray(value).tolist() for key, value in sums.totals.items()}
    size, unknown = totals.get("size", 0.0), totals.get("unknown", 0.0)
    result: Answer = {"integral": None, "mean": None, "size": size + unknown}
    if unknown:
        result[f"{SIZES[dimension]}_without_values"] = unknown
    if not size:
        return result
    integral = sums.totals["integral"] if len(totals["integral"]) > 1 else sums.totals["integral"][0]
    result |= {
        "integral": integral.tolist(),
        "mean": (integral / totals["weight"]).tolist() if totals["weight"] else None,
    }
    for key, (value, place) in sums.extremes.items():
        result |= {key: value if key == "min" else -value, f"{key}_at": place}
    if "square" in totals and totals["weight"] > 0:
        result["rms"] = max(totals["square"] / totals["weight"], 0) ** 0.5
    if "facing" in totals:
        result["mean_normal"] = ((sums.totals["facing"] / size).round(6) + 0).tolist()
    return result | {key: value for key, value in totals.items() if key.endswith(("flux", "_force", "_moment"))}


def weighted_mean(data: Any, field: dict[str, Any], is_geographic: bool) -> Answer:
    meshes, dimension = highest_meshes(data, {"value": field})
    sums, counts = add_up(meshes, {"value": field}, [Region([])], Wanted(True, is_geographic))
    mean = result_of(sums["value"], dimension)["mean"] if dimension else None
    return {} if mean is None else {"weighted_mean": mean, "weighted_by": SIZES[dimension], "counts": counts}


def integrate(data: Any, fields: Fields, place: Answer, is_geographic: bool) -> Answer:
    """`place` has a `plane`, a `box` and `conditions`, any of which may be empty. With `about`, it asks for a force."""
    meshes, dimension = highest_meshes(data, fields)
    bounds, tolerance = bounds_and_tolerance(data)
    if dimension < (2 if place["plane"] else 1):
        raise ValueError("a plane needs surfaces or volumes" if dimension else "this source has only vertices")
    wanted = Wanted(False, is_geographic, about=numpy.array(place["about"], float) if place["about"] else None)
    limits = [
        limit
        for key, operator, value in place["conditions"]
        for limit in limits_of_condition(key, operator, value, tolerance)
    ]
    shifts = [-360, 0, 360] if is_geographic and place["box"] and place["box"][1] - place["box"][0] <= 360 else [0]
    boxes = [numpy.add(place["box"], [shift] * 2 + [0] * 4).tolist() for shift in shifts] if place["box"] else []
    choices = [limits + limits_of_box(box, tolerance) for box in boxes] or [limits]

    def regions(plane: Limit | None = None) -> list[Region]:
        return [Region(some, plane) for some in choices]

    answer: Answer = {}
    vectors = {name: field for name, field in fields.items() if field["is_vector"] and not field["is_reduced"]}
    if place["plane"]:
        wanted.normal = numpy.array(place["plane"][3:]) / numpy.linalg.norm(place["plane"][3:])
        plane = Limit(XYZ, wanted.normal, wanted.normal @ place["plane"][:3], False, tolerance)
        sums, counts = add_up(meshes, fields, sections := regions(plane), wanted)
        # Faces that lie in the plane count with the cells above it. On the data's boundary, there may be none.
        if any(ranks.gather(any(section.may_miss_faces for section in sections))):
            other = add_up(meshes, fields, regions(plane.mirrored()), wanted)
            sums, counts = max((sums, counts), other, key=lambda found: float(f"{covered(found[0]):.9g}"))
        dimension -= 1
    else:
        if wanted.about is not None and dimension == 3:
            meshes, dimension, answer["is_boundary"] = surfaces.boundary_of(meshes, 8 * tolerance), 2, True
            for mesh in meshes:
                mesh.cell_data[SIDE] *= -1  # The mesh is the fluid.
        elif wanted.about is not None or (vectors and dimension == 2):
            orientation = surfaces.orient(meshes, bounds, dimension, wanted.about is not None, place["winding"])
            wanted.wall_axis = orientation.wall_axis
            answer["orientation"] = dataclasses.asdict(dataclasses.replace(orientation, wall_axis=None))
        sums, counts = add_up(meshes, fields, regions(), wanted)
        if dimension == 3 and not (limits or boxes or is_geographic):
            add_boundary_fluxes(meshes, fields, [name for name in vectors if name in sums], sums, 8 * tolerance)
    answer["arrays"] = {name: result_of(one, dimension) for name, one in sums.items()}
    found = ranks.chained(
        lambda: [
            (name, runaway(values))
            for mesh in meshes
            for name, values in (mesh.point_data | mesh.cell_data).items()
            if name in sums
        ]
    )
    return answer | {
        "measure": SIZES[dimension],
        "counts": counts,
        "runaways": {name: sizes for name, sizes in found if sizes},
    }


def covered(sums: dict[str, Sums]) -> float:
    return float(sum(one.totals["size"] + one.totals["unknown"] for one in sums.values()))


def add_boundary_fluxes(
    meshes: list[Mesh], fields: Fields, names: list[str], sums: dict[str, Sums], tolerance: float
) -> None:
    """Cell data has no divergence, so its flux is taken through the outer faces."""
    if names := [name for name in names if "flux" not in sums[name].totals and sums[name].totals["size"]]:
        chosen = {name: field for name, field in fields.items() if name in names or name == WEIGHT}
        on_faces, _ = add_up(surfaces.boundary_of(meshes, tolerance), chosen, [Region([])], Wanted())
        for name in names:
            sums[name].totals["flux"] = on_faces[name].totals["flux"]
