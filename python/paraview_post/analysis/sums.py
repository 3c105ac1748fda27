"""All that is added up for one field: its integral, its extremes, its flux and the force that it exerts."""

import collections
import dataclasses
from typing import Any, Callable

import numpy

from .cells import XYZ, Cells, cross, dot
from .fields import Field, scalar_of
from .pieces import CELLS, POINTS, axes_of, is_grid, position
from .meshes import Mesh
from .quadrature import Quadrature

WEIGHT, SHEAR = "#weight", "#shear"
SIZES = {0: "count", 1: "length", 2: "area", 3: "volume"}
VALUES_PER_SLAB = 1 << 18


@dataclasses.dataclass
class Wanted:
    is_mean_only: bool = False
    is_geographic: bool = False
    normal: Any = None  # Of the plane.
    wall_axis: Any = None
    about: Any = None  # The point for a moment. With it, the field is a pressure.
    axis: int | None = None  # Flat data is revolved around it.
    marks: Any = None  # The `Marks` that get each cell.

    def quadrature(self, cells: Cells) -> Quadrature:
        if self.marks:
            self.marks.add(cells)
        return Quadrature(cells, self.is_geographic, self.wall_axis, self.axis)


def in_space(vectors: Any) -> Any:
    return vectors if len(vectors) == 3 else numpy.concatenate([vectors, numpy.zeros_like(vectors[:1])])


class Sums:
    def __init__(self, name: str, field: Field, wanted: Wanted) -> None:
        self.name, self.field, self.wanted = name, field, wanted
        self.totals: dict[str, Any] = collections.defaultdict(float)
        self.extremes: dict[str, tuple[float, Any]] = {}  # The lowest under "min", and minus the highest under "max".

    def add_totals(self, totals: dict[str, Any]) -> None:
        for key, value in totals.items():
            self.totals[key] = self.totals[key] + value

    def merge(self, other: "Sums") -> None:
        self.add_totals(other.totals)
        for key, extreme in other.extremes.items():
            self.note_extreme(key, *extreme)

    def note_extreme(self, key: str, value: float, place: Any) -> None:
        if key not in self.extremes or value < self.extremes[key][0]:
            self.extremes[key] = value, place

    def note_extremes(self, scalars: Any, place_of: Callable[[int], Any]) -> None:
        """`place_of` takes a flat index into the scalars."""
        for key, sign, index in (("min", 1, scalars.argmin()), ("max", -1, scalars.argmax())) if scalars.size else ():
            self.note_extreme(key, sign * float(scalars.flat[index]), place_of(int(index)))

    def add(self, rule: Quadrature) -> None:
        """Leaves out the cells in which any value is missing."""
        values = rule.cells.values
        used = [values[key] for key in (self.name, WEIGHT, SHEAR) if key in values]
        low, high = used[0].min(), used[0].max()
        if numpy.isfinite([low, high, *(other.sum() for other in used[1:])]).all():
            self.add_known(rule, low, high)
            return
        is_known = numpy.all([numpy.isfinite(one).all(axis=(0, 1)) for one in used], axis=0)
        self.totals["unknown"] += rule.sizes[~is_known].sum()
        if is_known.any():
            self.add_known(self.wanted.quadrature(rule.cells[is_known]), -numpy.inf, numpy.inf)

    def add_known(self, rule: Quadrature, low: float, high: float) -> None:
        values = rule.at_gauss(self.name)
        if len(values) > 1:
            low, high = -numpy.inf, numpy.inf  # They bound the components, and not the number made of those.
            values = scalar_of(self.field, values)[None] if self.field["is_reduced"] else values
        weight = rule.at_gauss(WEIGHT) if WEIGHT in rule.cells.values else None
        is_by_flow = weight is not None and len(weight) > 1
        if weight is not None and is_by_flow:
            normals = rule.normals if self.wanted.normal is None else self.wanted.normal[:, None, None]
            weight = (in_space(weight) * normals).sum(axis=0)[None]
        weighted = values if weight is None else values * weight
        size = rule.sizes.sum()
        found = {"size": size, "weight": size if weight is None else rule.integral(weight)[0]}
        found["integral"] = rule.integral(weighted)
        if not self.wanted.is_mean_only:
            scalars = values if len(values) == 1 else scalar_of(self.field, values)[None]
            found["square"] = rule.integral(scalars * scalars if weight is None else scalars * scalars * weight)[0]
            self.find_extremes(rule.cells, low, high)
            if self.wanted.about is not None:
                found |= self.force(rule, weighted, weight)
            elif self.field["is_vector"] and len(values) > 1 and not is_by_flow:
                found |= self.flux(rule, in_space(values), weight)
        self.add_totals(found)

    def find_extremes(self, cells: Cells, low: float, high: float) -> None:
        """`low` and `high` bound the values at the nodes, so that most batches need no search."""
        values, xyz = cells.values[self.name], cells.values[XYZ]
        if cells.shape.order > 1 and values.shape[1] > 1:  # An extreme may lie between the nodes.
            values, xyz = cells.shape.to_vertices @ values, cells.shape.to_vertices @ xyz
        elif self.extremes and low >= self.extremes["min"][0] and -high >= self.extremes["max"][0]:
            return
        scalars = scalar_of(self.field, values)

        def place_of(index: int) -> Any:
            node, cell = divmod(index, len(cells))
            return (xyz[:, :, cell].mean(axis=1) if len(scalars) == 1 else xyz[:, node, cell]).tolist()

        self.note_extremes(scalars, place_of)

    def flux(self, rule: Quadrature, vectors: Any, weight: Any) -> dict[str, Any]:
        values, carried = rule.cells.values, vectors if weight is None else vectors * weight
        if self.wanted.normal is not None:
            return {"flux": rule.integral(carried) @ self.wanted.normal}
        if rule.shape.dimension == 2 and self.wanted.axis is None or self.wanted.wall_axis is not None:
            return {"flux": rule.integral(dot(carried, rule.normals)[None])[0], "facing": rule.integral(rule.normals)}
        is_continuous = all(values[key].shape[1] > 1 for key in (self.name, WEIGHT) if key in values)
        if rule.shape.dimension < 3 or not is_continuous or self.wanted.is_geographic:
            return {}
        # By Gauss's theorem, what leaves a volume is the integral of the divergence, which needs no orientation.
        divergence = sum(along[axis] for axis, along in enumerate(rule.gradients(self.name)))[None]
        if weight is not None:
            divergence = divergence * weight + dot(vectors, rule.gradients(WEIGHT)[0])
        return {"flux": rule.integral(divergence)[0]}

    def force(self, rule: Quadrature, pressure: Any, density: Any) -> dict[str, Any]:
        """The normals point into the fluid."""
        arms = rule.at_gauss(XYZ) - self.wanted.about[:, None, None]
        stresses = {"pressure": -pressure * rule.normals}
        if SHEAR in rule.cells.values:
            stresses["shear"] = in_space(rule.at_gauss(SHEAR)) * (1 if density is None else density)
        found = {"facing": rule.integral(rule.normals)}
        for kind, stress in stresses.items():
            found |= {f"{kind}_force": rule.integral(stress), f"{kind}_moment": rule.integral(cross(arms, stress))}
        return found

    def add_grid(self, mesh: Mesh) -> bool:
        """The quick way for a whole image or rectilinear grid, whose weights are products of those along its axes.

        Gives False, and adds nothing, where that does not apply.
        """
        on_points = self.name in mesh.point_data
        values = mesh.point_data[self.name] if on_points else mesh.cell_data[self.name]
        if not is_grid(mesh.leaf) or mesh.left_out is not None or values.ndim > 1 or self.wanted.is_geographic:
            return False
        lists, matrix, _ = axes_of(mesh.leaf)
        steps = [abs(numpy.diff(along)) for along in reversed(lists) if len(along) > 1]
        weights = [numpy.convolve(step, [0.5, 0.5]) if on_points else step for step in steps]
        grid = values.reshape([len(weight) for weight in weights])
        integral = grid
        for weight in reversed(weights):
            integral = numpy.einsum("...i,i->...", integral, weight)
        if not numpy.isfinite(integral) or not numpy.allclose(matrix.T @ matrix, numpy.eye(3)):
            return False
        size = numpy.prod([step.sum() for step in steps])
        found = {"size": size, "weight": size, "integral": numpy.array([integral])}
        if not self.wanted.is_mean_only:
            found["square"] = integral_of_square(grid, steps, on_points)
            self.note_extremes(values, lambda index: position(mesh.leaf, POINTS if on_points else CELLS, index))
        self.add_totals(found)
        return True


def result_of(sums: Sums, dimension: int) -> dict[str, Any]:
    totals = {key: numpy.asarray(value).tolist() for key, value in sums.totals.items()}
    size, unknown = totals.get("size", 0.0), totals.get("unknown", 0.0)
    result: dict[str, Any] = {"integral": None, "mean": None, SIZES[dimension]: size + unknown}
    if unknown:
        result[f"{SIZES[dimension]}_without_values"] = unknown
    for key, (value, place) in sums.extremes.items():
        result |= {key: value if key == "min" else -value, f"{key}_at": place}
    if not size:
        return result
    integral = sums.totals["integral"] if len(totals["integral"]) > 1 else sums.totals["integral"][0]
    result |= {
        "integral": integral.tolist(),
        "mean": (integral / totals["weight"]).tolist() if totals["weight"] else None,
    }
    if "square" in totals and totals["weight"]:
        result["rms"] = max(totals["square"] / totals["weight"], 0) ** 0.5
    if "facing" in totals:
        result["mean_normal"] = ((sums.totals["facing"] / size).round(6) + 0).tolist()
    return result | {key: value for key, value in totals.items() if key.endswith(("flux", "_force", "_moment"))}


def of_counted(parts: list[Sums], field: Field) -> dict[str, Any]:
    """Gives the result of values that were counted, and not integrated. Its `integral` is their sum."""
    whole = Sums("", field, Wanted())
    for part in parts:
        whole.merge(part)
    return {key: int(value) if key.startswith("count") else value for key, value in result_of(whole, 0).items()}


def integral_of_square(grid: Any, steps: list[Any], on_points: bool) -> float:
    total, layers = 0.0, VALUES_PER_SLAB // grid[0].size + 1
    for start in range(0, len(steps[0]), layers):
        slab = grid[start : start + layers + on_points].astype(float)
        spread = slab
        for axis, step in enumerate([steps[0][start : start + layers], *steps[1:]]):
            spread = numpy.moveaxis(spread, axis, -1)
            if on_points:  # Over one step h, the square of a linear function gives h (a² + ab + b²) / 3.
                shared = (spread[..., 1:] + spread[..., :-1]) * (step / 6)
                spread = spread * numpy.convolve(step, [1 / 6, 1 / 6])
                spread[..., 1:] += shared
                spread[..., :-1] += shared
            else:
                spread = spread * step
            spread = numpy.moveaxis(spread, -1, axis)
        total += float((slab * spread).sum())
    return total
