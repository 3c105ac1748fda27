"""The error that a mesh leaves in a value, after Celik et al. (2008), J. Fluids Eng. 130, 078001."""

import math
from typing import Any, Sequence

from . import caveats
from .caveats import Caveat, caveat
from .errors import require

Answer = dict[str, Any]
SAFETY, LEAST_RATIO, USUAL_ORDER = 1.25, 1.3, 2
PLAUSIBLE_ORDERS = (0.5, 4)
# Below the first, the changes do not shrink, as at a singularity. Above the second, they are lost in rounding.
ORDERS_SOUGHT = (0.1, 40.0)


def apparent_order(sizes: Sequence[float], values: Sequence[float]) -> float | None:
    """Of three meshes, fine to coarse. None if the changes do not shrink.

    The paper's iteration takes an absolute value, which gives growing changes a positive order too. This does not.
    """
    fine, coarse = sizes[1] / sizes[0], sizes[2] / sizes[1]
    growth = (values[2] - values[1]) / (values[1] - values[0])
    sign = math.copysign(1, growth)

    def expected(order: float) -> float:
        return float(fine**order * (coarse**order - sign) / (fine**order - sign))

    low, high = ORDERS_SOUGHT
    if abs(growth) <= expected(low):
        return None
    for _ in range(60):
        low, high = ((low + high) / 2, high) if expected((low + high) / 2) < abs(growth) else (low, (low + high) / 2)
    return low


def doubts_about(order: float, sizes: list[float], values: list[float]) -> list[Caveat]:
    found = []
    if not PLAUSIBLE_ORDERS[0] <= order <= PLAUSIBLE_ORDERS[1]:
        text = f"The order {order:.2g} is implausible, so these meshes are probably too coarse to extrapolate from."
        found.append(caveat("implausible_order", text))
    elif len(values) > 3 and values[2] != values[1]:
        coarser = apparent_order(sizes[1:4], values[1:4])
        if coarser is None or abs(coarser - order) > 0.5 * order:
            theirs = "do not converge" if coarser is None else f"have the order {coarser:.2g}"
            found.append(
                caveat(
                    "implausible_order",
                    f"The three finest meshes have the order {order:.2g}, but the next three {theirs}.",
                )
            )
    return found


def estimate(sizes: list[float], values: list[float]) -> tuple[Answer, list[Caveat]]:
    change, ratio = values[0] - values[1], sizes[1] / sizes[0]
    if abs(change) <= 1e-12 * abs(values[0]):  # No order follows, and the next change is all that bounds the error.
        return {
            "verdict": "converging",
            "uncertainty": SAFETY * abs(values[2] - values[1]) / (ratio**USUAL_ORDER - 1),
        }, []
    if (order := apparent_order(sizes, values)) is None:
        text = "The value changes no less with each refinement, so it has no limit that these meshes show."
        return {"verdict": "diverging"}, [
            caveat("no_limit", text + " It may be taken at a singularity, such as a sharp corner.")
        ]
    is_oscillating = (values[2] - values[1]) * change > 0
    # An order that is too good to be true would shrink the error bar to nothing.
    trusted = order if order <= PLAUSIBLE_ORDERS[1] else USUAL_ORDER
    return {
        "verdict": "oscillating" if is_oscillating else "converging",
        "order": order,
        "extrapolated": values[0] + change / (ratio**order - 1),
        "uncertainty": SAFETY * abs(change) / (ratio**trusted - 1),
    }, doubts_about(order, sizes, values)


def convergence(
    values: Sequence[float],
    cells: Sequence[float] | None = None,
    dimension: int | None = None,
    *,
    sizes: Sequence[float] | None = None,
) -> Answer:
    """Estimates a value's discretisation error from three or more meshes, in any order.

    >>> found = post.convergence([6.063, 5.972, 5.863], cells=[18000, 8000, 4500], dimension=2)
    >>> found["verdict"], round(found["order"], 2), round(found["extrapolated"], 3), round(found["uncertainty"], 3)
    ('converging', 1.53, 6.168, 0.132)

    Give each mesh's `cells` with the `dimension` in which it was refined, or its cell `sizes`. The `verdict` is
    converging, oscillating, diverging or too_few. `uncertainty` is the error bar of the finest mesh's value, and `gci`,
    the grid convergence index, is that as a fraction. What the verdict does not support is None.
    """
    require((cells is None) != (sizes is None), "give either `cells` with `dimension`, or `sizes`")
    require(cells is None or dimension in (1, 2, 3), "`cells` needs the `dimension` of the refinement: 1, 2 or 3")
    given, numbers = (
        [float(one) for one in (cells if cells is not None else sizes if sizes is not None else [])],
        list(map(float, values)),
    )
    require(len(given) == len(numbers), f"there are {len(numbers)} values for {len(given)} meshes")
    require(all(map(math.isfinite, numbers)), f"the values must be finite, and are {numbers}")
    require(
        all(0 < one < math.inf for one in given) and len(set(given)) == len(given),
        "each mesh needs a size of its own, above 0",
    )
    meshes = sorted(zip(given if cells is None else [count ** (-1 / (dimension or 1)) for count in given], numbers))
    steps, ordered = [size for size, _ in meshes], [value for _, value in meshes]
    found, doubts = estimate(steps, ordered) if len(meshes) > 2 else ({"verdict": "too_few"}, [])
    if len(meshes) > 2 and (ratio := min(steps[1] / steps[0], steps[2] / steps[1])) < LEAST_RATIO - 1e-9:
        text = f"One refinement is only by {ratio:.3g}. Under {LEAST_RATIO}, other errors can hide that of the mesh."
        doubts.append(caveat("slight_refinement", text))
    if found.get("uncertainty") is not None and ordered[0]:
        found["gci"] = found["uncertainty"] / abs(ordered[0])
    return dict.fromkeys(("verdict", "order", "extrapolated", "gci", "uncertainty")) | found | caveats.as_fields(doubts)
