"""Lets a recipe find the sources that it has made itself, though older ones have their names."""

import string
from typing import Any, Callable

from paraview import servermanager

from . import wrappers

_promised: list[tuple[int, tuple[str, ...]]] = []  # The names, after the id of the newest source at that time.
_newest_at_start: int | None = None
_made_by_recipes: set[int] = set()  # By their keys in the history.


def sources_after(newest: int) -> list[tuple[str, Any]]:
    found = servermanager.ProxyManager().GetProxiesInGroup("sources").items()
    later = [(name, source) for (name, _), source in found if source.GetGlobalID() > newest]
    return sorted(later, key=lambda entry: int(entry[1].GetGlobalID()))


def newest_source() -> int:
    return max((int(source.GetGlobalID()) for _, source in sources_after(0)), default=0)


def begin(is_recipe: bool) -> None:
    global _newest_at_start
    _promised.clear()
    _newest_at_start = newest_source() if is_recipe else None


def end() -> None:
    if _newest_at_start is not None:
        _made_by_recipes.update(wrappers.new_key_of(source.SMProxy) for _, source in sources_after(_newest_at_start))
    begin(False)


def makes(*names: str) -> None:
    """The code that follows makes sources that had these names when it was recorded."""
    _promised.append((newest_source(), names))


def kind_of(name: str) -> str:
    return name.rstrip(string.digits)


def counterpart(name: str, recorded: tuple[str, ...], made: list[tuple[str, Any]]) -> Any:
    """ParaView numbers the sources of one kind in order. A reader is named after its file, so its place counts."""
    alike = [source for other, source in made if kind_of(other) == kind_of(name)]
    index = [other for other in recorded if kind_of(other) == kind_of(name)].index(name)
    if index < len(alike):
        return alike[index]
    if len(made) >= len(recorded):
        return made[recorded.index(name)][1]
    return None


def find_source(original: Callable[[str], Any], name: str) -> Any:
    for newest, names in reversed(_promised):
        if name in names:
            return counterpart(name, names, sources_after(newest))
    found = original(name)
    if found and _newest_at_start is not None and wrappers.key_of(found.SMProxy) in _made_by_recipes:
        # A recipe that does not say what it makes has found a source of an earlier run.
        alike = [source for other, source in sources_after(_newest_at_start) if kind_of(other) == kind_of(name)]
        number = int(name[len(kind_of(name)) :] or 1)
        if len(alike) >= number:
            return alike[number - 1]
    return found
