"""The functions that the client may call, through `answer`. Each takes the outputs of its sources first."""

import hashlib
from typing import Any

import numpy

from ..errors import DataError
from ..filters import blocks as of_blocks
from ..filters import covering, difference, same_mesh
from . import curves, distribution, faults, integrals, near_wall, probes, ranks, revolution, selection, sketches
from .fields import Field, Fields, invalid, runaway, values_in, with_only
from .meshes import meshes_of
from .pieces import CELLS, FIELD, POINTS, ROWS, array_names, axes_of, leaves, points_of, values_of, with_cells

Answer = dict[str, Any]
first_hit, statistics = probes.first_hit, distribution.statistics
outline, some_points = sketches.outline, sketches.some_points
# These see each place once, even if the data comes from a reader that `post.open` has not corrected.
OF_CORRECTED_DATA = ("measure", "statistics", "values", "points")


def answer(*outputs: Any, function: str, blocks: list[list[str]], arguments: Answer) -> Any:
    """`blocks` has, for each output, the names of the blocks that the question is about, or none for all."""
    data = [
        of_blocks.with_blocks(one, selection.chosen(one, names)) if names else one
        for one, names in zip(outputs, blocks)
    ]
    masked = ""
    try:
        if function in OF_CORRECTED_DATA:
            data = list(map(same_mesh.joined, data))
            masked = max(ranks.gather(covering.surplus_in(data[0])))
            data = [covering.covering_once(one) if covering.surplus_in(one) else one for one in data]
        with numpy.errstate(all="ignore"):  # NaN and overflow are reported as caveats.
            found = globals()[function](*data, **arguments)
    except DataError:
        raise
    except (ValueError, LookupError, TypeError, ArithmeticError) as error:
        if fault := faults.first_fault(outputs[0]):
            raise DataError(f"the data is damaged: {fault}") from None
        raise RuntimeError(
            f"paraview_post cannot handle this {outputs[0].GetClassName()}, through a fault of its own"
        ) from error
    return found | {"masked": masked} if masked and isinstance(found, dict) else found


def block_names(data: Any) -> list[list[str]]:
    return ranks.chained(lambda: [path for path, _ in selection.named_blocks(data, [])])


def missing_blocks(data: Any, names: list[str]) -> list[str]:
    paths = block_names(data)
    return [name for name in names if not any(selection.is_named(path, name) for path in paths)]


def dimensions_with(data: Any, name: str) -> list[int]:
    """The highest dimension of the blocks that have an array on their points, and the same for their cells."""

    def own(association: int) -> list[int]:
        having = (leaf for leaf in with_cells(data) if values_of(leaf, association, name) is not None)
        return [mesh.dimension for leaf in having for mesh in meshes_of(with_only(leaf, {}))]

    return [max(ranks.chained(lambda: own(association)), default=-1) for association in (POINTS, CELLS)]


def empty_levels(data: Any) -> list[int]:
    """Those of an AMR grid of which no block is loaded."""

    def own() -> list[int]:
        return [place.GetCurrentLevel() for place in of_blocks.places_in(data)]

    return sorted(set(range(data.GetNumberOfLevels())) - set(ranks.chained(own)))


def needed_corrections(data: Any) -> Answer:
    needs = ranks.gather((same_mesh.joined(data) is not data, covering.surplus_in(data)))
    return {"same_mesh": any(joins for joins, _ in needs), "covering": max(surplus for _, surplus in needs)}


def image_axes(data: Any) -> list[list[float]]:
    return list(ranks.chained(lambda: [axes_of(leaf)[1].T.tolist() for leaf in with_cells(data)])[0])


def measure(data: Any, other: Any = None, *, fields: Fields, place: Answer, is_geographic: bool, minus: Any) -> Answer:
    """`minus` has the arrays from which those of the `other` data are subtracted first, with their associations."""
    extra = {}
    if minus:
        data, unmatched, total = difference.subtracted(data, other, minus)
        extra = dict(zip(("unmatched", "compared"), numpy.sum(ranks.gather([unmatched, total]), axis=0).tolist()))
    if place["viscosity"]:
        data = near_wall.walls_with_shear(data, place["viscosity"])
    if place["point"]:
        return extra | probes.at_point(data, fields, place["point"], place["tolerance"], is_geographic)
    if place["line"]:
        line, samples, crossing, tolerance = (place[key] for key in ("line", "samples", "crossing", "tolerance"))
        return extra | probes.along_line(data, fields, line, samples, crossing, tolerance, is_geographic)
    return extra | integrals.integrate(data, fields, place, is_geographic)


def values(data: Any, field: Field) -> Any:
    rows, width = distribution.own_rows(data, field["association"]), len(field["columns"])

    def of(leaf: Any, is_own: Any) -> Any:
        if (found := values_in(leaf, field)) is None:
            found = numpy.full(
                (len(is_own), width) if width > 1 and not field["is_reduced"] else len(is_own), numpy.nan
            )
        return found[curves.in_order(leaf, field["association"], is_own)]

    return numpy.concatenate(ranks.chained(lambda: [of(leaf, is_own) for leaf, is_own in rows if len(is_own)]) or [[]])


def slope(data: Any, fields: list[Field]) -> float | None:
    """Of the first scalar against the second, if they lie on one straight line."""
    ours, theirs = (values(data, field).astype(float) for field in fields)
    if not numpy.ptp(theirs) > 0:
        return None
    across, along = ours - ours.mean(), theirs - theirs.mean()
    factor = float((across * along).sum() / (along * along).sum())
    is_straight = abs(factor * along - across).max() <= 1e-4 * numpy.ptp(ours) + 3e-7 * abs(ours).max()
    return factor if is_straight and factor else None


def wedge(data: Any) -> Answer | None:
    """The coordinate axis around which the data is a thin sector, and its angle in degrees."""
    meshes = [mesh for leaf in with_cells(data) for mesh in meshes_of(with_only(leaf, {}))]
    for axis in range(3):
        angles = revolution.angles_around(meshes, axis)
        span = float(numpy.ptp(angles))
        is_on_two_sides = numpy.minimum(angles - angles.min(), angles.max() - angles).max() < 1e-3 * span
        if is_on_two_sides and span < numpy.pi / 4:
            return {"angle": float(numpy.degrees(span)), "axis": "xyz"[axis]}
    return None


def depth_of_slab(data: Any) -> float | None:
    boxes = numpy.array(ranks.chained(lambda: [leaf.GetBounds() for leaf in with_cells(data)]))
    sizes = boxes[:, 1::2].max(axis=0) - boxes[:, ::2].min(axis=0)
    return next((float(sizes[axis]) for axis in (2, 1, 0) if sizes[axis] and is_one_layer(data, axis)), None)


def points(data: Any, association: int) -> Any:
    rows = distribution.own_rows(data, association)
    locate: Any = points_of if association == POINTS else of_blocks.cell_centers

    def of(leaf: Any, is_own: Any) -> Any:
        return locate(leaf)[curves.in_order(leaf, association, is_own)]

    return numpy.concatenate(ranks.chained(lambda: [of(*row) for row in rows if len(row[1])]), dtype=float)


def outer_points(data: Any, axes: list[list[float]], eye: list[float] | None) -> Any:
    """The points on the outline of what a camera sees. `axes` go to its right, upwards and forwards."""
    angles = numpy.linspace(0, 2 * numpy.pi, 16, endpoint=False)

    def of(leaf: Any) -> Any:
        count = leaf.GetNumberOfPoints()
        if leaf.IsA("vtkPointSet"):
            some = points_of(leaf)[:: count // 50_000 + 1]
        else:
            x, y, z = leaf.GetDimensions()
            some = points_of(
                leaf, (numpy.array([0, x - 1]) + [[0], [x * (y - 1)]] + [[[0]], [[x * y * (z - 1)]]]).ravel()
            )
        right, up, depth = numpy.einsum("ac,nc->an", axes, some - numpy.array(eye or [0, 0, 0]))
        scale = 1 / numpy.maximum(depth, 1e-30) if eye else 1
        return some[[numpy.nanargmax((numpy.cos(angle) * right + numpy.sin(angle) * up) * scale) for angle in angles]]

    return numpy.concatenate(
        ranks.chained(lambda: [of(leaf) for _, leaf in leaves(data) if leaf.GetNumberOfElements(POINTS)]), dtype=float
    )


def has_surfaces(data: Any) -> bool:
    """Whether it has more than points and lines."""

    def own() -> list[bool]:
        return [mesh.dimension > 1 for leaf in with_cells(data) for mesh in meshes_of(leaf)]

    return any(ranks.chained(own))


def is_one_layer(data: Any, axis: int) -> bool:
    """Whether all points of each block lie on the two planes that bound it along an axis."""

    def of(leaf: Any) -> bool:
        low, high = leaf.GetBounds()[2 * axis : 2 * axis + 2]
        along = points_of(leaf, numpy.arange(0, count := leaf.GetNumberOfPoints(), count // 9973 + 1))[:, axis]
        return bool((numpy.minimum(along - low, high - along) <= 1e-3 * (high - low)).all())

    return all(ranks.chained(lambda: [of(leaf) for _, leaf in leaves(data) if leaf.GetNumberOfElements(POINTS)]))


def first_values(data: Any, association: int, count: int) -> dict[str, list[Any]]:
    def own() -> list[Any]:
        arrays = ((name, leaf) for _, leaf in leaves(data) for name in array_names(leaf, association))
        return [(name, values_of(leaf, association, name)[:count].tolist()) for name, leaf in arrays]

    found: dict[str, list[Any]] = {}
    for name, some in ranks.chained(own):
        found[name] = (found.get(name, []) + some)[:count]
    return found


def fingerprint_of_points(data: Any) -> str:
    """Equal for data sets whose points are the same, and in the same order, up to rounding."""

    def of(leaf: Any) -> str:
        some = points_of(leaf, numpy.arange(0, count := leaf.GetNumberOfPoints(), count // 50_000 + 1))
        steps = numpy.floor(some.astype(float) / (1e-4 * leaf.GetLength() or 1) + 0.318).astype(int)
        return f"{count} {hashlib.sha256(steps.tobytes()).hexdigest()}"

    return " ".join(ranks.chained(lambda: [of(leaf) for _, leaf in leaves(data) if leaf.GetNumberOfElements(POINTS)]))


def labels(data: Any) -> dict[str, str]:
    """The texts in the field data, such as "T_units". An array's own unit is among them under such a name."""

    def own() -> list[tuple[str, str]]:
        found = []
        for leaf in [data, *(leaf for _, leaf in leaves(data) if not data.IsA("vtkHyperTreeGrid"))] if data else []:
            for arrays in [one for one in map(leaf.GetAttributesAsFieldData, (FIELD, POINTS, CELLS, ROWS)) if one]:
                for array in map(arrays.GetAbstractArray, range(arrays.GetNumberOfArrays())):
                    if array.IsA("vtkStringArray") and array.GetNumberOfValues() == 1:
                        found.append((array.GetName(), array.GetValue(0)))
                    elif (
                        array.IsA("vtkDataArray")
                        and array.HasInformation()
                        and array.GetInformation().Has(array.UNITS_LABEL())
                    ):
                        found.append((f"{array.GetName()}_units", array.GetInformation().Get(array.UNITS_LABEL())))
        return found

    return {name: text for name, text in ranks.chained(own) if isinstance(text, str)}


def survey(data: Any) -> Answer:
    """What a first look should tell: the spacing, the dimension, and the values that are missing or have run away."""

    def of(leaf: Any) -> Answer:
        found: Answer = {"names": array_names(leaf, CELLS), "missing": {}, "runaways": {}, "dimension": 0}
        if leaf.IsA("vtkDataSet") and leaf.GetNumberOfCells():
            found["dimension"] = max(mesh.dimension for mesh in meshes_of(leaf))
        if leaf.IsA("vtkImageData") and data.IsA("vtkImageData"):
            found["spacing"] = [float(abs(along[1] - along[0])) if len(along) > 1 else 0 for along in axes_of(leaf)[0]]
            if not numpy.array_equal(matrix := axes_of(leaf)[1], numpy.eye(3)):
                found["axes"] = matrix.T.tolist()
        for association in (POINTS, CELLS, ROWS):
            outside = invalid(leaf, association)
            for name in array_names(leaf, association):
                if name.startswith("vtk") or not (numbers := values_of(leaf, association, name)).size:
                    continue
                if outside is not None or not numpy.isfinite([numbers.min(), numbers.max()]).all():
                    is_missing = ~numpy.isfinite(numbers.reshape(len(numbers), -1)).all(axis=1)
                    found["missing"][name] = int((is_missing if outside is None else is_missing | outside).sum())
                if sizes := runaway(numbers):
                    found["runaways"][name] = sizes
        return found

    whole: Answer = {"names": [], "missing": {}, "runaways": {}, "dimension": 0}
    for part in ranks.chained(lambda: [of(leaf) for _, leaf in leaves(data)]):
        missing = {name: count + whole["missing"].get(name, 0) for name, count in part["missing"].items()}
        whole |= part | {
            "names": whole["names"] + part["names"],
            "missing": whole["missing"] | missing,
            "runaways": whole["runaways"] | part["runaways"],
            "dimension": max(whole["dimension"], part["dimension"]),
        }
    meshes = [
        mesh for leaf in with_cells(data) for mesh in meshes_of(leaf) if mesh.dimension == whole["dimension"] == 3
    ]
    return whole | {"overlaps": covering.UNCOVERED not in whole["names"] and integrals.overlaps(data, meshes)}
