"""Lists and suggestions in words, for messages."""

import difflib
from typing import Iterable


def listed(items: Iterable[object], most: int = 5) -> str:
    texts = [f"{item:g}" if isinstance(item, float) else str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def abridged(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def closest(wrong: str, choices: Iterable[str]) -> list[str]:
    by_lower_case = {choice.lower(): choice for choice in choices}
    return [by_lower_case[match] for match in difflib.get_close_matches(wrong.lower(), by_lower_case)]


def offer(wrong: str, choices: Iterable[str]) -> str:
    """The sentences that follow "There is no …", with a space before them."""
    names = list(dict.fromkeys(choices))
    near = closest(wrong, names)
    suggestion = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
    return f"{suggestion} The choices are: {listed(names, 40)}." if names else ""
