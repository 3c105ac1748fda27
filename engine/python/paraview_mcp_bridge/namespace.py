"""The variables that last from step to step, and what becomes of those whose proxies are gone."""

import sys
from typing import Any, Iterable

import paraview
from paraview import servermanager, simple

from . import compat


class StaleProxyError(RuntimeError):
    pass


class StaleProxy(servermanager.Proxy):  # type: ignore[misc]
    """What a wrapper turns into when its proxy leaves the pipeline. Using that could crash ParaView."""

    def __getattribute__(self, name: str) -> Any:
        if name in ("__class__", "__dict__"):
            return object.__getattribute__(self, name)
        raise StaleProxyError(f"{self!r} was deleted, undone or reset; get the current one with FindSource(name)")

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)

    def __repr__(self) -> str:
        return f"this {vars(self)['label']}"

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __del__(self) -> None:
        pass


def retire(wrappers: Iterable[Any]) -> None:
    for wrapper in wrappers:
        wrapper.__del__()  # Removes its observers, and its place in servermanager's table of wrappers.
        # The proxy lives as long as before, so data that it alone holds can still come back with it.
        kept = {"label": type(wrapper).__name__, "proxy": wrapper.SMProxy}
        vars(wrapper).clear()
        vars(wrapper).update(kept)
        object.__setattr__(wrapper, "__class__", StaleProxy)


def retire_ids(ids: list[int]) -> None:
    if gone := set(ids):
        proxies = [wrapper for wrapper in compat.living_wrappers() if wrapper.SMProxy.GetSession()]
        retire(wrapper for wrapper in proxies if wrapper.SMProxy.GetGlobalID() in gone)


def size(value: object) -> int | None:
    return len(value) if type(value) in (list, dict, set) else None  # type: ignore[arg-type]


class Namespace:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.provided: dict[str, Any] = {}
        self.provided_for: object = None
        self.before: dict[str, Any] = {}
        self.sizes: dict[str, int | None] = {}
        process = servermanager.vtkProcessModule.GetProcessModule()
        process.AddObserver("ConnectionClosedEvent", lambda *_: retire(compat.living_wrappers()))

    def provide(self) -> None:
        """Keeps the ready-made names current through reconnects and plugins, sparing those the code rebound."""
        compat.ensure_connected()
        current = (id(servermanager.ActiveConnection), id(simple.Wavelet), len(vars(simple)))
        if current == self.provided_for:
            return
        fresh = compat.public_names()
        fresh.update(paraview=paraview, simple=simple, servermanager=servermanager, exit=sys.exit, quit=sys.exit)
        fresh.update(__name__="__main__", __builtins__=__builtins__)
        for name, value in fresh.items():
            if self.values.get(name) is self.provided.get(name):
                self.values[name] = value
        self.provided, self.provided_for = fresh, current

    def own_names(self) -> list[str]:
        return [name for name, value in self.values.items() if self.provided.get(name, self) is not value]

    def begin_step(self) -> None:
        self.provide()
        self.before = {name: self.values[name] for name in self.own_names()}
        self.sizes = {name: size(value) for name, value in self.before.items()}

    def touched(self) -> list[str]:
        """The names that the step bound, and those of the containers that it resized."""
        return [
            name
            for name in self.own_names()
            if self.before.get(name, self) is not self.values[name] or size(self.values[name]) != self.sizes[name]
        ]

    def revert(self) -> None:
        self.drop(self.own_names())
        self.values.update(self.before)

    def drop(self, names: Iterable[str]) -> list[str]:
        """Drops these and the stale ones."""
        chosen = set(names)
        dropped = [name for name in self.own_names() if name in chosen or type(self.values[name]) is StaleProxy]
        for name in dropped:
            del self.values[name]
            if name in self.provided:
                self.values[name] = self.provided[name]
        return sorted(name for name in dropped if isinstance(name, str) and not name.startswith("__"))
