"""Reads a condition such as "density > 1150 and 0 < x < 2"."""

import math
import re

COMPARISON = re.compile(r"(<=|>=|==|<|>)")
MIRRORED = str.maketrans("<>", "><")


def number_in(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None


def parse(text: str) -> list[tuple[str, str, float]]:
    """Gives a name, an operator and a number for each comparison."""
    found = []
    for clause in re.split(r"\s+and\s+|\s*&&?\s*", text.strip()):
        if clause.startswith("(") and clause.endswith(")"):
            clause = clause[1:-1]
        parts = [part.strip() for part in COMPARISON.split(clause)]
        for left, operator, right in zip(parts[::2], parts[1::2], parts[2::2]) if len(parts) > 1 else [("", "", "")]:
            if number_in(left) is not None:
                left, operator, right = right, operator.translate(MIRRORED), left
            if (number := number_in(right)) is None or not left or re.search(r"\sor\s", left):
                raise ValueError(
                    "'where' must compare arrays or x, y and z with numbers, joined by 'and', as in \"T > 300 and x "
                    '< 2";'
                    f" not {text!r}. For anything else, make an array with a Calculator first"
                )
            found.append((left.strip("'\"`"), operator, number))
    return found
