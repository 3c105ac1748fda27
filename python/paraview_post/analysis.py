"""Answers a question about a data set where it is. All ranks call the same function, and get the same small answer."""

from itertools import chain
from operator import itemgetter
from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk

from . import integrals
from .integrals import Arrays
from .pieces import CELLS, POINTS, ghosts, is_axis_aligned, leaves, position, shared_points, together, values_of

Answer = dict[str, Any]
SIZES = {1: "length", 2: "area", 3: "volume"}
QUANTILES = 4000  # From each rank, which keeps their merger within 1/4000 in rank.
MOST_CELLS_TO_WEIGH = 300_000
BUCKETS = 1 << 19
CHUNK = 1 << 18  # Fresh memory for all values at once would cost more than the work on them.


def meshes(data: Any) -> list[Any]:
    return [leaf for _, leaf in leaves(data) if leaf.IsA("vtkDataSet") and leaf.GetNumberOfCells()]


def chosen_component(values: Any, component: int) -> Any:
    if values.ndim == 1:
        return values
    return values[:, component] if component >= 0 else numpy.sqrt(numpy.einsum("ij,ij->i", values, values, dtype=float))


def buckets_of(values: Any, low: float) -> Any:
    """The leading bits of the distance from the lowest value: in the values' order, and fine even if skewed."""
    distances = numpy.empty(len(values), numpy.float32)
    with numpy.errstate(over="ignore"):
        numpy.subtract(values, low, out=distances, dtype=float, casting="unsafe")
    return numpy.abs(distances, out=distances).view(numpy.int32) >> 12  # A zero may have a sign.


class Sample:
    """This rank's values of one array, each once and without the missing."""

    def __init__(self, data: Any, array: str, association: int, component: int) -> None:
        self.pieces = list(leaves(data))
        self.shared = shared_points(self.pieces) if association == POINTS else {}
        self.array, self.association, self.component = array, association, component
        self.parts: list[Any] = []

    def summarise(self) -> Answer:
        summary: Answer = {"count": 0, "missing": 0, "sum": 0.0, "lows": [], "highs": []}
        for place, leaf in self.pieces:
            values = values_of(leaf, self.association, self.array)
            if values is None:
                continue
            values = chosen_component(values, self.component)
            copies = ghosts(leaf, self.association)
            own = numpy.ones(len(values), bool) if copies is None else ~copies
            own[self.shared.get(place, [])] = False
            known = own & numpy.isfinite(values)
            if (valid := values_of(leaf, self.association, "vtkValidPointMask")) is not None:
                marks = values_of(leaf, self.association, "vtkGhostType")
                own |= (valid == 0) & (marks & 1 == 0) if marks is not None else False  # Blanked for being outside.
                known &= valid != 0
            indices = None if known.all() else known.nonzero()[0]
            values = values if indices is None else values[indices]
            summary["count"] += len(values)
            summary["missing"] += int(numpy.count_nonzero(own)) - len(values)
            summary["sum"] += float(values.sum(dtype=float))
            for key, index in (("lows", values.argmin()), ("highs", values.argmax())) if len(values) else ():
                where = position(leaf, self.association, int(index if indices is None else indices[index]))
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
        ranks = numpy.array([numpy.floor(places), numpy.ceil(places)], int)
        of_ranks, of_edges = sizes.cumsum().searchsorted(ranks, "right"), buckets_of(edges[1:-1], edges[0])
        is_sorted = numpy.zeros(BUCKETS, bool)
        is_sorted[of_ranks] = is_sorted[of_edges] = True
        ordered = numpy.concatenate([chunk[is_sorted[its]] for chunk, its in zip(chunks, buckets)], dtype=float)
        ordered.sort()
        skipped = numpy.where(is_sorted, 0, sizes).cumsum()
        lower, upper = ordered[ranks - skipped[of_ranks]]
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
    ranks = weights[order].cumsum() - weights[order] / 2
    return [float(numpy.interp(rank, ranks, values[order])) for rank in numpy.linspace(0, weights.sum(), 101)]


def statistics(data: Any, array: str, association: int, component: int, bins: int, weighs: bool = False) -> Answer:
    """Without bins, only what needs no sorting."""
    sample = Sample(data, array, association, component)
    parts = together(sample.summarise)
    count = sum(part["count"] for part in parts)
    answer: Answer = {"count": count, "missing": sum(part["missing"] for part in parts)}
    if not count:
        return answer
    low, min_at = min((low for part in parts for low in part["lows"]), key=itemgetter(0))
    high, max_at = max((high for part in parts for high in part["highs"]), key=itemgetter(0))
    answer |= {"range": [low, high], "min_at": min_at, "max_at": max_at, "mean": sum(p["sum"] for p in parts) / count}
    if bins:
        edges = numpy.linspace(low, high, bins + 1)
        quantiles = QUANTILES if len(parts) > 1 else 100
        parts = together(lambda: sample.distribution(edges, quantiles))
        answer["bin_edges"], answer["percentiles"] = edges.tolist(), merged_percentiles(parts)
        answer["bin_counts"] = numpy.sum([part["bins"] for part in parts], axis=0).tolist()
    return answer | (weighted_mean(data, array, association, component) if weighs else {})


def weighted_mean(data: Any, array: str, association: int, component: int) -> Answer:
    def scalar_copy(leaf: Any) -> Any:
        copy = integrals.with_only(leaf, {array: association})
        if (values := values_of(leaf, association, array)) is not None and values.ndim > 1:
            scalars = numpy_to_vtk(numpy.ascontiguousarray(chosen_component(values, component)), deep=True)
            scalars.SetName(array)
            copy.GetAttributes(association).AddArray(scalars)
        return copy

    def cells_to_split(leaf: Any) -> int:
        is_quick = is_axis_aligned(leaf) and integrals.grid_sums(leaf, array, association) is not None
        return 0 if is_quick else int(leaf.GetNumberOfCells())

    own = [scalar_copy(leaf) for leaf in meshes(data)] if association in (POINTS, CELLS) else []
    large = [leaf for leaf in own if leaf.GetNumberOfCells() * len(own) > MOST_CELLS_TO_WEIGH]
    if sum(together(lambda: sum(map(cells_to_split, large)))) > MOST_CELLS_TO_WEIGH:
        return {"note": "On a mesh this large, the mean by area or volume takes longer; measure gives it."}
    whole = total(own, {array: association}, {}, None)
    mean = whole["arrays"].get(array, {}).get("mean")
    return {} if mean is None else {"weighted_mean": mean, "weighted_by": next(s for s in SIZES.values() if s in whole)}


def total(own: list[Any], arrays: Arrays, weight: Arrays, normal: Any) -> Answer:
    """Over the cells of the highest dimension, so that a volume's boundary patches do not count too."""
    dimensions = [integrals.dimension_of(leaf) for leaf in own]
    dimension = max(together(lambda: max(dimensions, default=0)))
    chosen = [leaf for leaf, its in zip(own, dimensions) if its == dimension > 0]
    ranks = together(lambda: [integrals.leaf_sums(leaf, dimension, arrays, weight, normal) for leaf in chosen])
    answer: Answer = {"arrays": {}}
    for name in arrays:
        parts = [sums[name] for blocks in ranks for sums in blocks if name in sums]
        keys = {key for part in parts for key in part}
        sums = {key: numpy.sum([part[key] for part in parts if key in part], axis=0) for key in keys}
        if not sums.get("size"):
            answer["arrays"][name] = {"integral": None, "mean": None}
            continue
        mean = (sums["integral"] / sums["weight"]).tolist() if sums["weight"] else None
        result = answer["arrays"][name] = {"integral": sums["integral"].tolist(), "mean": mean}
        if "flux" in sums:
            result["flux"] = sums["flux"].item()
        if sums.get("unknown"):
            result[f"{SIZES[dimension]}_without_values"] = sums["unknown"].item()
        if "facing" in sums:
            answer["mean_normal"] = (sums["facing"] / sums["size"]).round(6).tolist()
        answer[SIZES[dimension]] = max(answer.get(SIZES[dimension], 0), (sums["size"] + sums.get("unknown", 0)).item())
    return answer


def integrate(data: Any, arrays: Arrays, weight: Arrays, plane: list[float]) -> Answer:
    own = meshes(data)
    if not plane:
        return total(own, arrays, weight, None)
    own = [integrals.with_only(leaf, arrays | weight) for leaf in own]
    # A plane that lies in the data's own boundary meets it from one side only.
    for side in (1, -1):
        cuts = [cut for leaf in own if (cut := integrals.cut(leaf, plane, side)).GetNumberOfCells()]
        if any(together(lambda: bool(cuts))):
            break
    return total(cuts, arrays, weight, numpy.array(plane[3:]) / numpy.linalg.norm(plane[3:]))


def values_at(data: Any, arrays: Arrays, places: list[list[float]], tolerance: float) -> dict[str, list[Any]]:
    own = sorted(meshes(data), key=integrals.dimension_of, reverse=True)
    blocks = list(chain(*together(lambda: [integrals.probe(leaf, arrays, places, tolerance) for leaf in own])))
    return {
        name: [
            next((block[name][i] for block in blocks if name in block and block[name][i] is not None), None)
            for i in range(len(places))
        ]
        for name in arrays
    }


def first_hit(data: Any, ray: list[float], width: float) -> list[float]:
    """Nothing if it misses. Only where it meets no surface does it get a width, for lines and points."""
    for tolerance in (0, width):
        ranks = together(lambda: [integrals.hit(leaf, ray, tolerance) for leaf in meshes(data)])
        if hits := [hit for hit in chain(*ranks) if hit]:
            return list(min(hits)[1:])
    return []


def first_values(data: Any, association: int, count: int) -> dict[str, list[Any]]:
    def own() -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for _, leaf in leaves(data):
            fields = leaf.GetAttributesAsFieldData(association)
            for name in map(fields.GetArrayName, range(fields.GetNumberOfArrays() if fields else 0)):
                if (values := values_of(leaf, association, name)) is not None:
                    found[name] = (found.get(name, []) + values[:count].tolist())[:count]
        return found

    ranks = together(own)
    return {name: sum((found.get(name, []) for found in ranks), [])[:count] for found in ranks for name in found}
