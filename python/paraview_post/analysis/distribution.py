"""Counts, percentiles and histograms of the values at the points or cells."""

from operator import itemgetter
from typing import Any, Iterator

import numpy

from . import integrals, ranks
from .fields import Field, runaway, values_in
from .pieces import CELLS, DUPLICATE, POINTS, ghosts, leaves, position, shared_points, values_of

Answer = dict[str, Any]
QUANTILES = 4000  # From each rank, which keeps their merger within 1/4000 in rank.
BUCKETS = 1 << 19
CHUNK = 1 << 18  # Fresh memory for all values at once would cost more than the work on them.


def own_rows(data: Any, association: int) -> Iterator[tuple[Any, Any]]:
    """Each block, with flags for the points or cells that count: no copies of another rank's, and none blanked."""
    pieces = list(leaves(data))
    shared = shared_points(pieces) if association == POINTS else {}

    def flags(block: int, leaf: Any) -> Any:
        copies = ghosts(leaf, association)
        is_own = numpy.ones(leaf.GetNumberOfElements(association), bool) if copies is None else ~copies
        if copies is not None and (mask := values_of(leaf, association, "vtkValidPointMask")) is not None:
            is_own |= (mask == 0) & (
                values_of(leaf, association, "vtkGhostType") & DUPLICATE == 0
            )  # These are missing.
        is_own[shared.get(block, [])] = False
        return is_own

    return ((leaf, flags(block, leaf)) for block, leaf in pieces)


def buckets_of(values: Any, low: float) -> Any:
    """The leading bits of the distance from the lowest value: in the values' order, and fine even if skewed."""
    distances = numpy.empty(len(values), numpy.float32)
    with numpy.errstate(over="ignore"):
        numpy.subtract(values, low, out=distances, dtype=float, casting="unsafe")
    return numpy.abs(distances, out=distances).view(numpy.int32) >> 12  # A zero may have a sign.


class Sample:
    """This rank's values of one field, each once and without the missing."""

    def __init__(self, data: Any, field: Field) -> None:
        self.field, self.rows = field, own_rows(data, field["association"])
        self.parts: list[Any] = []

    def summarise(self) -> Answer:
        summary: Answer = {"count": 0, "missing": 0, "sum": 0.0, "lows": [], "highs": [], "runaways": []}
        association = self.field["association"]
        for leaf, is_own in self.rows:
            if (values := values_in(leaf, self.field)) is None:
                continue
            known = is_own & numpy.isfinite(values)
            if (mask := values_of(leaf, association, "vtkValidPointMask")) is not None:
                known &= mask != 0
            indices = None if known.all() else known.nonzero()[0]
            values = values if indices is None else values[indices]
            summary["count"] += len(values)
            summary["missing"] += int(numpy.count_nonzero(is_own)) - len(values)
            summary["sum"] += float(values.sum(dtype=float))
            summary["runaways"].append(runaway(values))
            for key, index in (("lows", values.argmin()), ("highs", values.argmax())) if len(values) else ():
                where = position(leaf, association, int(index if indices is None else indices[index]))
                summary[key].append((values[index].item(), where))
            self.parts.append(values)
        return summary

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
    sample = Sample(data, field)
    parts = ranks.together(sample.summarise)
    count = sum(part["count"] for part in parts)
    answer: Answer = {"count": count, "missing": sum(part["missing"] for part in parts)}
    if not count:
        return answer
    low, min_at = min((low for part in parts for low in part["lows"]), key=itemgetter(0))
    high, max_at = max((high for part in parts for high in part["highs"]), key=itemgetter(0))
    answer |= {"range": [low, high], "min_at": min_at, "max_at": max_at, "mean": sum(p["sum"] for p in parts) / count}
    answer["runaway"] = max(sizes for part in parts for sizes in part["runaways"])
    if bins:
        edges = numpy.linspace(low, high, bins + 1)
        quantiles = QUANTILES if len(parts) > 1 else 100
        parts = ranks.together(lambda: sample.distribution(edges, quantiles))
        answer["bin_edges"], answer["percentiles"] = edges.tolist(), merged_percentiles(parts)
        answer["bin_counts"] = numpy.sum([part["bins"] for part in parts], axis=0).tolist()
    can_weigh = weighs and field["association"] in (POINTS, CELLS)
    return answer | (integrals.weighted_mean(data, field, is_geographic) if can_weigh else {})
