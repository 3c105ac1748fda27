"""Counts, percentiles and histograms of the values at the points or cells."""

from typing import Any

import numpy

from . import integrals, ranks
from .fields import Field, runaway, values_in
from .pieces import CELLS, DUPLICATE, POINTS, each_once, ghosts, leaves, position, values_of
from .sums import Sums, Wanted, of_counted

Answer = dict[str, Any]
QUANTILES = 4000  # From each rank, which keeps their merger within 1/4000 in rank.
BUCKETS = 1 << 19
CHUNK = 1 << 18  # Fresh memory for all values at once would cost more than the work on them.


def own_rows(data: Any, association: int) -> list[tuple[Any, Any]]:
    """Each block, with flags for the points or cells that count: no copies of another rank's, and none blanked."""

    def flags(leaf: Any) -> Any:
        copies = ghosts(leaf, association)
        is_own = numpy.ones(leaf.GetNumberOfElements(association), bool) if copies is None else ~copies
        if copies is not None and (mask := values_of(leaf, association, "vtkValidPointMask")) is not None:
            is_copy = values_of(leaf, association, "vtkGhostType") & DUPLICATE != 0
            is_own |= (mask == 0) & ~is_copy  # These are missing.
        return is_own

    found = [(block, leaf, flags(leaf)) for block, leaf in leaves(data) if leaf.GetNumberOfElements(association)]
    if association == POINTS and ranks.count() > 1:  # Pieces share the points where they meet, and need not mark them.
        rows = [(leaf, is_own.nonzero()[0], numpy.broadcast_to(block, len(is_own))) for block, leaf, is_own in found]
        for (_, _, is_own), kept in zip(found, each_once(rows)):
            is_own[:] = numpy.bincount(kept, minlength=len(is_own))
    return [(leaf, is_own) for _, leaf, is_own in found]


def buckets_of(values: Any, low: float) -> Any:
    """The leading bits of the distance from the lowest value: in the values' order, and fine even if skewed."""
    distances = numpy.empty(len(values), numpy.float32)
    with numpy.errstate(over="ignore"):
        numpy.subtract(values, low, out=distances, dtype=float, casting="unsafe")
    return numpy.abs(distances, out=distances).view(numpy.int32) >> 12  # A zero may have a sign.


class Sample:
    """This rank's values of one field, each once and without the missing."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.parts: list[Any] = []

    def add(self, leaf: Any, is_own: Any) -> Sums:
        sums = Sums("", self.field, Wanted())
        if (values := values_in(leaf, self.field)) is not None:
            is_known = is_own & numpy.isfinite(values)
            indices = range(len(values)) if is_known.all() else is_known.nonzero()[0]
            self.parts.append(values := values if is_known.all() else values[indices])
            sums.add_totals({"size": len(values), "unknown": numpy.count_nonzero(is_own) - len(values)})
            sums.add_totals({"weight": len(values), "integral": values.sum(dtype=float, keepdims=True)})
            sums.note_extremes(values, lambda at: position(leaf, self.field["association"], int(indices[at])))
        return sums

    def distribution(self, edges: Any, quantiles: int) -> Answer:
        """Exact, though it sorts only the buckets in which an edge or a quantile lies."""
        chunks = [part[start : start + CHUNK] for part in self.parts for start in range(0, len(part), CHUNK)]
        if not chunks:
            return {"count": 0, "bins": [0] * (len(edges) - 1), "quantiles": []}
        buckets = [buckets_of(chunk, edges[0]) for chunk in chunks]
        sizes = numpy.zeros(BUCKETS, int)
        for some in map(numpy.bincount, buckets):
            sizes[: len(some)] += some
        count = int(sizes.sum())
        places = numpy.linspace(0, count - 1, min(count, quantiles + 1))
        around = numpy.array([numpy.floor(places), numpy.ceil(places)], int)
        of_places, of_edges = sizes.cumsum().searchsorted(around, "right"), buckets_of(edges[1:-1], edges[0])
        is_sorted = numpy.zeros(BUCKETS, bool)
        is_sorted[of_places] = is_sorted[of_edges] = True
        ordered = numpy.concatenate([chunk[is_sorted[its]] for chunk, its in zip(chunks, buckets)], dtype=float)
        ordered.sort()
        skipped = numpy.where(is_sorted, 0, sizes).cumsum()
        lower, upper = ordered[around - skipped[of_places]]
        below = [0, *(ordered.searchsorted(edges[1:-1]) + skipped[of_edges]), count]
        found = lower + (upper - lower) * (places % 1)
        return {"count": count, "bins": numpy.diff(below).tolist(), "quantiles": found.tolist()}


def merged_percentiles(parts: list[Answer]) -> list[float]:
    """From 0 to 100, as numpy.percentile defines them."""
    values = numpy.concatenate([part["quantiles"] for part in parts])
    if len(parts) == 1 or len(values) == sum(part["count"] for part in parts):
        return [float(value) for value in numpy.asarray(numpy.percentile(values, range(101)))]
    weights = numpy.concatenate([[p["count"] / len(p["quantiles"])] * len(p["quantiles"]) for p in parts if p["count"]])
    order = values.argsort()
    places = weights[order].cumsum() - weights[order] / 2
    return [float(numpy.interp(place, places, values[order])) for place in numpy.linspace(0, weights.sum(), 101)]


def statistics(data: Any, field: Field, bins: int, weighs: bool = False, is_geographic: bool = False) -> Answer:
    """Without bins, only what needs no sorting."""
    sample, rows = Sample(field), own_rows(data, field["association"])
    found = of_counted(ranks.chained(lambda: [sample.add(leaf, is_own) for leaf, is_own in rows]), field)
    missing = found.get("count_without_values", 0)
    answer: Answer = {"count": found["count"] - missing, "missing": missing}
    if not answer["count"]:
        return answer
    answer |= {"range": [found["min"], found["max"]]} | {key: found[key] for key in ("min_at", "max_at", "mean")}
    answer["runaway"] = max(ranks.chained(lambda: list(map(runaway, sample.parts))))
    if bins:
        edges = numpy.linspace(found["min"], found["max"], bins + 1)
        quantiles = QUANTILES if ranks.count() > 1 else 100
        parts = ranks.together(lambda: sample.distribution(edges, quantiles))
        answer["bin_edges"], answer["percentiles"] = edges.tolist(), merged_percentiles(parts)
        answer["bin_counts"] = numpy.sum([part["bins"] for part in parts], axis=0).tolist()
    can_weigh = weighs and field["association"] in (POINTS, CELLS)
    return answer | (integrals.weighted_mean(data, field, is_geographic) if can_weigh else {})
