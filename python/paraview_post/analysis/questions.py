"""The functions that the client may call. Each takes the outputs of its sources first."""

import hashlib
from typing import Any

import numpy

from ..filters import difference
from . import distribution, integrals, probes, ranks
from .fields import Field, Fields, invalid, runaway, values_in
from .meshes import meshes_of
from .pieces import CELLS, FIELD, POINTS, ROWS, array_names, axes_of, leaves, points_of, values_of

Answer = dict[str, Any]
first_hit, statistics = probes.first_hit, distribution.statistics


def measure(data: Any, other: Any = None, *, fields: Fields, place: Answer, is_geographic: bool, minus: Any) -> Answer:
    """`minus` has the arrays from which those of the `other` data are subtracted first, with their associations."""
    extra = {}
    if minus:
        data, unmatched, total = difference.subtracted(data, other, minus)
        extra = dict(zip(("unmatched", "compared"), numpy.sum(ranks.gather([unmatched, total]), axis=0).tolist()))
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
        if (missing := invalid(leaf, field["association"])) is not None:
            found = numpy.where(missing, numpy.nan, found.T).T
        return found[is_own]

    return numpy.concatenate(ranks.chained(lambda: [of(leaf, is_own) for leaf, is_own in rows if len(is_own)]))


def points(data: Any, association: int) -> Any:
    rows = distribution.own_rows(data, association)
    locate: Any = points_of if association == POINTS else difference.cell_centers
    return numpy.concatenate(
        ranks.chained(lambda: [locate(leaf)[is_own] for leaf, is_own in rows if len(is_own)]), dtype=float
    )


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
        with_cells = (leaf for _, leaf in leaves(data) if leaf.GetNumberOfElements(CELLS))
        return [mesh.dimension > 1 for leaf in with_cells for mesh in meshes_of(leaf)]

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
        found: Answer = {"missing": {}, "runaways": {}, "dimension": 0}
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

    whole: Answer = {"missing": {}, "runaways": {}, "dimension": 0}
    for part in ranks.chained(lambda: [of(leaf) for _, leaf in leaves(data)]):
        missing = {name: count + whole["missing"].get(name, 0) for name, count in part["missing"].items()}
        whole |= part | {
            "missing": whole["missing"] | missing,
            "runaways": whole["runaways"] | part["runaways"],
            "dimension": max(whole["dimension"], part["dimension"]),
        }
    return whole
