"""Sums over nodes and particles, which are counted and not integrated."""

from typing import Any

import numpy

from . import ranks
from .cells import XYZ
from .fields import Field, scalar_of
from .meshes import Mesh
from .pieces import each_once, points_of
from .regions import Limit
from .sums import WEIGHT, Sums, Wanted, of_counted

Answer = dict[str, Any]


def meeting(mesh: Mesh, limits: list[Limit]) -> Any:
    if any(limit.key != XYZ and limit.key not in mesh.point_data for limit in limits):
        return numpy.zeros(mesh.leaf.GetNumberOfPoints(), bool)
    return numpy.logical_and.reduce([limit.holds(numpy.concatenate(list(limit.levels_of(mesh)))) for limit in limits])


def within(mesh: Mesh, regions: list[list[Limit]]) -> Any:
    """Gives the indices of the points in any of the regions, or a slice for all."""
    if not all(regions):
        return slice(None)
    return numpy.logical_or.reduce([meeting(mesh, limits) for limits in regions]).nonzero()[0]


def partial_sums(mesh: Mesh, indices: Any, name: str, field: Field, in_full: bool) -> Sums:
    sums, values = Sums(name, field, Wanted()), mesh.point_data[name][indices]
    values = values.reshape(len(values), values[:1].size or 1)
    values = scalar_of(field, values.T)[:, None] if field["is_reduced"] else values
    weights = mesh.point_data[WEIGHT][indices].astype(float) if WEIGHT in mesh.point_data else None
    total = numpy.einsum("nc->c", values if weights is None else values * weights[:, None], dtype=float)
    if not in_full and numpy.isfinite(total).all():
        sums.add_totals({"size": len(values), "weight": len(values), "integral": total})
        return sums
    weights = numpy.ones(len(values)) if weights is None else weights
    is_known = numpy.isfinite(values).all(axis=1) & numpy.isfinite(weights)
    values, weights, scalars = values[is_known], weights[is_known], scalar_of(field, values[is_known].T).astype(float)
    sums.add_totals({"size": len(values), "unknown": (~is_known).sum(), "weight": weights.sum()})
    sums.add_totals({"integral": numpy.einsum("nc,n->c", values, weights), "square": (scalars**2 * weights).sum()})
    sums.note_extremes(scalars, lambda at: points_of(mesh.leaf, indices)[is_known][at].tolist())
    return sums


def add_up(meshes: list[Mesh], name: str, field: Field, regions: list[list[Limit]], in_full: bool) -> Answer:
    """Gives the `sum` over the nodes in any of the regions, or nothing if there is none. `in_full` adds the rest."""
    having = [mesh for mesh in meshes if name in mesh.point_data]
    rows = zip(having, each_once([(mesh.leaf, within(mesh, regions), mesh.point_data[name]) for mesh in having]))
    found = of_counted(ranks.chained(lambda: [partial_sums(*one, name, field, in_full) for one in rows]), field)
    found["sum"] = found.pop("integral")
    return found if in_full else {} if found["sum"] is None else {"sum": found["sum"]}
