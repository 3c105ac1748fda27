"""Sums over nodes and particles, which are counted and not integrated."""

from typing import Any

import numpy

from . import ranks
from .cells import XYZ
from .fields import Field, scalar_of
from .meshes import Mesh
from .pieces import points_of
from .regions import Limit
from .sums import WEIGHT

Answer = dict[str, Any]
Rows = tuple[Mesh, Any]  # A mesh, and the indices of some of its points, or a slice for all.


def meeting(mesh: Mesh, limits: list[Limit]) -> Any:
    if any(limit.key != XYZ and limit.key not in mesh.point_data for limit in limits):
        return numpy.zeros(mesh.leaf.GetNumberOfPoints(), bool)
    return numpy.logical_and.reduce([limit.holds(numpy.concatenate(list(limit.levels_of(mesh)))) for limit in limits])


def keys_of(mesh: Mesh, name: str, indices: Any) -> Any:
    """A node that several blocks or ranks have is at the same place and has the same values in each."""
    columns = numpy.column_stack([points_of(mesh.leaf, indices), mesh.point_data[name][indices]]).astype(float) + 0.0
    keys = numpy.zeros(len(columns), numpy.uint64)
    for column in columns.view(numpy.uint64).T:
        keys = ((keys >> numpy.uint64(29)) ^ keys ^ column ^ (column >> numpy.uint64(32))) * numpy.uint64(
            0x9E3779B97F4A7C15
        )
    return keys


def each_once(rows: list[Rows], name: str) -> list[Rows]:
    by_rank = ranks.gather([mesh.leaf.GetBounds() for mesh, _ in rows])
    boxes, first = (
        numpy.reshape([box for some in by_rank for box in some], (-1, 6)),
        sum(map(len, by_rank[: ranks.rank()])),
    )
    if len(boxes) < 2:
        return rows
    every, near = [numpy.arange(mesh.leaf.GetNumberOfPoints())[indices] for mesh, indices in rows], []
    for at, ((mesh, _), indices) in enumerate(zip(rows, every), first):
        touches = (boxes[:, ::2] <= boxes[at, 1::2]).all(axis=1) & (boxes[:, 1::2] >= boxes[at, ::2]).all(axis=1)
        others, is_near = boxes[touches & (numpy.arange(len(boxes)) != at)], numpy.zeros(len(indices), bool)
        x, y, z = numpy.ascontiguousarray(points_of(mesh.leaf, indices).T) if len(others) else (0, 0, 0)
        for x0, x1, y0, y1, z0, z1 in others:
            is_near |= (x >= x0) & (x <= x1) & (y >= y0) & (y <= y1) & (z >= z0) & (z <= z1)
        near.append(is_near.nonzero()[0])
    keys = ranks.chained(
        lambda: [keys_of(mesh, name, indices[some]) for (mesh, _), indices, some in zip(rows, every, near)]
    )
    is_repeated = numpy.ones(sum(map(len, keys)), bool)
    is_repeated[numpy.unique(numpy.concatenate(keys), return_index=True)[1]] = False
    repeated = numpy.split(is_repeated, numpy.cumsum([len(some) for some in keys]))[first:]
    return [
        (mesh, numpy.delete(indices, some[flags]))
        for (mesh, _), indices, some, flags in zip(rows, every, near, repeated)
    ]


def partial_sums(mesh: Mesh, indices: Any, name: str, field: Field, in_full: bool) -> Answer:
    values = mesh.point_data[name][indices]
    values = values.reshape(len(values), values[:1].size or 1)
    values = scalar_of(field, values.T)[:, None] if field["is_reduced"] else values
    weights = mesh.point_data[WEIGHT][indices].astype(float) if WEIGHT in mesh.point_data else None
    total = numpy.einsum("nc->c", values if weights is None else values * weights[:, None], dtype=float)
    if not in_full and numpy.isfinite(total).all():
        return {"count": len(values), "sum": total}
    weights = numpy.ones(len(values)) if weights is None else weights
    is_known = numpy.isfinite(values).all(axis=1) & numpy.isfinite(weights)
    values, weights, scalars = values[is_known], weights[is_known], scalar_of(field, values[is_known].T).astype(float)
    found = {"count": len(values), "unknown": int((~is_known).sum()), "sum": numpy.einsum("nc,n->c", values, weights)}
    if len(values):
        places = points_of(mesh.leaf, indices)[is_known]
        found |= {"weight": weights.sum(), "square": (scalars**2 * weights).sum()}
        found |= {
            key: (float(scalars[at]), places[at].tolist())
            for key, at in (("min", scalars.argmin()), ("max", scalars.argmax()))
        }
    return found


def add_up(meshes: list[Mesh], name: str, field: Field, regions: list[list[Limit]], in_full: bool) -> Answer:
    """Gives the `sum` over the nodes in any of the regions, or nothing if there is none. `in_full` adds the rest."""
    having = [mesh for mesh in meshes if name in mesh.point_data]
    rows = [
        (
            mesh,
            numpy.logical_or.reduce([meeting(mesh, limits) for limits in regions]).nonzero()[0]
            if all(regions)
            else slice(None),
        )
        for mesh in having
    ]
    rows = each_once(rows, name)
    parts = [
        part
        for part in ranks.chained(lambda: [partial_sums(*one, name, field, in_full) for one in rows])
        if part["count"]
    ]
    if not parts:
        return {"mean": None, "sum": None, "count": 0} if in_full else {}

    def total(key: str) -> Any:
        return sum(part.get(key, 0) for part in parts)

    added = total("sum") if len(total("sum")) > 1 else total("sum")[0]
    if not in_full:
        return {"sum": added.tolist()}
    answer = {"sum": added.tolist(), "count": total("count") + total("unknown"), "mean": None}
    if total("weight") > 0:
        answer |= {"mean": (added / total("weight")).tolist(), "rms": float(total("square") / total("weight")) ** 0.5}
    for key, extreme in (("min", min), ("max", max)):
        answer[key], answer[f"{key}_at"] = extreme(part[key] for part in parts)
    return answer | ({"count_without_values": total("unknown")} if total("unknown") else {})
