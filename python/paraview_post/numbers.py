"""Prepares numbers for a reply, and averages them over time."""

import math
from typing import Any

from .quantities import Kind, names_of

SIZES, AMOUNTS, DETAILS = names_of(Kind.SIZE), names_of(Kind.SIZE, Kind.AMOUNT), names_of(Kind.DETAIL)


def shortened(value: Any, digits: int = 9) -> Any:
    """Without the digits that only float32's rounding put there, and as text where JSON has no such number."""
    if isinstance(value, dict):
        return {key: shortened(part, digits) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [shortened(part, digits) for part in value]
    if not isinstance(value, float):
        return value
    return float(f"{value:.{digits}g}") + 0.0 if math.isfinite(value) else str(value)


def digits_for(values: list[float]) -> int:
    """As many as tell them apart, and leave each near its rank."""
    ordered = sorted(set(values))
    ratios = [max(abs(a), abs(b)) / (b - a) for a, b in zip(ordered, ordered[1:])]
    return min(17, max(7, math.ceil(math.log10(max(ratios, default=1))) + 4))


def mean_over_time(times: list[float], values: list[Any], spans: list[float] | None = None) -> Any:
    """Of numbers, or of lists or dictionaries of them. Places and texts have no mean, and are left out.

    With `spans`, each value stands for a time of that length. Otherwise values are taken to change linearly, and an
    interval counts only if it has a value at both ends.
    """
    first = next((value for value in values if value is not None), None)
    if isinstance(first, dict):
        keys = dict.fromkeys(key for value in values for key in value or {})
        means = {
            key: {name: mean_over_time(times, [value[key].get(name) for value in values], spans) for name in first[key]}
            if key == "arrays"
            else mean_over_time(times, [(value or {}).get(key) for value in values], spans)
            for key in keys
            if key not in DETAILS
        }
        return {key: mean for key, mean in means.items() if mean is not None}
    if isinstance(first, list):
        return [mean_over_time(times, [value and value[at] for value in values], spans) for at in range(len(first))]
    if len(times) == 1:
        return first
    if spans:
        parts = [(span, value) for span, value in zip(spans, values) if value is not None]
    else:
        parts = [(b - a, (u + v) / 2) for a, b, u, v in zip(times, times[1:], values, values[1:]) if None not in (u, v)]
    return math.fsum(span * mean for span, mean in parts) / math.fsum(span for span, _ in parts) if parts else None


def with_zeros(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """At a time when a region is empty, its size and all that is summed over it are 0, and count as such."""

    def zeros(answer: dict[str, Any]) -> dict[str, Any]:
        parts = {key: zeros(value) for key, value in answer.items() if isinstance(value, dict)}
        amounts = {key: value for key, value in answer.items() if key in AMOUNTS - parts.keys() and value is not None}
        return parts | {key: [0.0] * len(value) if isinstance(value, list) else 0.0 for key, value in amounts.items()}

    example: dict[str, Any] = next((step for step in steps if SIZES & step.keys()), {})
    return [step if SIZES & step.keys() else step | zeros(example) for step in steps]
