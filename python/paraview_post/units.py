"""Physical dimensions, as the exponents of the SI base units in OpenFOAM's order."""

import itertools
from typing import Sequence

Dimensions = tuple[float, ...]
BASE_UNITS = ("kg", "m", "s", "K", "mol", "A", "cd")


def product(*factors: Sequence[float]) -> Dimensions:
    return tuple(map(sum, itertools.zip_longest([0] * len(BASE_UNITS), *factors, fillvalue=0)))


NONE, DENSITY, VELOCITY = product(), product([1, -3]), product([0, 1, -1])
PRESSURE, KINEMATIC_PRESSURE = product([1, -1, -2]), product([0, 2, -2])
MASS_FLOW, VOLUME_FLOW = product([1, 0, -1]), product([0, 3, -1])
NAMES = {PRESSURE: "Pa", product([1, 1, -2]): "N", product([1, 2, -2]): "N m", product([1, 2, -3]): "W"}
NAMES |= {product([1, 0, -3]): "W/m^2", product([1, 0, -2]): "N/m", product([1, -1, -1]): "Pa s"}


def in_words(dimensions: Dimensions) -> str:
    """Such as "m^2/s^2". A pure number has no words."""

    def powers(sign: int) -> list[str]:
        pairs = [(unit, sign * power) for unit, power in zip(BASE_UNITS, dimensions) if sign * power > 0]
        return [unit if power == 1 else f"{unit}^{power:g}" for unit, power in pairs]

    above, below = " ".join(powers(1)), powers(-1)
    divisor = below[0] if len(below) == 1 else f"({' '.join(below)})"
    return NAMES.get(dimensions) or (f"{above or 1}/{divisor}" if below else above)
