"""Reads a condition such as "density > 1150 and (0 < x < 2 or y < 0)"."""

import itertools
import math
import re

from .errors import DataError, require

Comparison = tuple[str, str, float]  # A name, an operator and a number.
COMPARISON = re.compile(r"(<=|>=|==|<|>)")
MIRRORED = str.maketrans("<>", "><")
OR, AND = r"\s+or\s+|\s*\|\|?\s*", r"\s+and\s+|\s*&&?\s*"
MOST_ALTERNATIVES = 8


def number_in(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None


def is_balanced(text: str) -> bool:
    depths = list(itertools.accumulate(((character == "(") - (character == ")") for character in text), initial=0))
    return min(depths) == depths[-1] == 0


def split_outside_parentheses(text: str, separator: str) -> list[str]:
    cuts = [match.span() for match in re.finditer(separator, text) if is_balanced(text[: match.start()])]
    return [text[start:end] for (_, start), (end, _) in zip([(0, 0), *cuts], [*cuts, (len(text), 0)])]


def comparisons_in(text: str) -> list[Comparison]:
    parts, found = [part.strip() for part in COMPARISON.split(text)], []
    for left, operator, right in zip(parts[::2], parts[1::2], parts[2::2]) if len(parts) > 1 else [("", "", "")]:
        if number_in(left) is not None:
            left, operator, right = right, operator.translate(MIRRORED), left
        if (number := number_in(right)) is None or not left:
            raise DataError(
                "'where' must compare arrays or x, y and z with numbers, joined by 'and' and 'or', as in \"T > 300 "
                f'and x < 2"; not {text!r}. For anything else, make an array with a Calculator first'
            )
        found.append((left.strip("'\"`"), operator, number))
    return found


def parse(text: str) -> list[list[Comparison]]:
    """Gives the alternatives of which one must hold, each with the comparisons that must all hold."""
    text = text.strip()
    if len(parts := split_outside_parentheses(text, OR)) > 1:
        found = [alternative for part in parts for alternative in parse(part)]
    elif len(parts := split_outside_parentheses(text, AND)) > 1:
        found = [sum(combination, []) for combination in itertools.product(*map(parse, parts))]
    elif text.startswith("(") and text.endswith(")") and is_balanced(text[1:-1]):
        found = parse(text[1:-1])
    else:
        found = [comparisons_in(text)]
    require(len(found) <= MOST_ALTERNATIVES, "'where' has too many alternatives; make an array with a Calculator first")
    return found
