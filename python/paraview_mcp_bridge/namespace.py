"""The variables that last from step to step, and follow the scene when it is taken elsewhere."""

import ast
import dataclasses
import io
import sys
import types
from typing import Any

import paraview
import paraview_post
from paraview import servermanager, simple
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkRenderingCore import vtkCamera

from . import code_facts, compat, wrappers

Variables = dict[str, Any]
UNBOUND = object()
STEPS_REMEMBERED = 1000
BYTES_REMEMBERED = 256 << 20


def length(value: object) -> int | None:
    return len(value) if type(value) in (list, dict, set) else None  # type: ignore[arg-type]


def weight(value: Any) -> int:
    """Roughly the bytes that holding on to it costs. It runs none of a step's own code."""
    if type(value) in (list, tuple, dict) and len(value) < 1000:
        return sum(map(own_weight, value.values() if type(value) is dict else value))
    return own_weight(value)


def own_weight(value: Any) -> int:
    kind = type(value)
    if issubclass(kind, vtkDataObject):
        return int(value.GetActualMemorySize()) * 1024
    if "numpy" in sys.modules and issubclass(kind, sys.modules["numpy"].ndarray):
        return int(value.nbytes)
    return sys.getsizeof(value) if kind.__module__ == "builtins" else 0


def is_module(value: object) -> bool:
    """Unlike isinstance, this runs none of a step's own code."""
    return issubclass(type(value), types.ModuleType)


def holdable(value: object) -> object:
    """An open file is closed when its last variable goes, so it is not held."""
    return UNBOUND if issubclass(type(value), io.IOBase) else value


def rebound(before: Variables, after: Variables) -> set[str]:
    return {name for name in before | after if before.get(name, UNBOUND) is not after.get(name, UNBOUND)}


@dataclasses.dataclass
class Rebinding:
    """What one step did to the variables."""

    before: dict[str, Any]
    after: dict[str, Any]
    changed_inside: list[str]  # Exactly, for a step that was taken back. Else the containers whose length changed.
    weight: int = 0


class Namespace:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.provided: dict[str, Any] = {}
        self.provided_for: object = None
        self.before: dict[str, Any] = {}
        self.lengths: dict[str, int | None] = {}
        self.rebindings: dict[int, Rebinding] = {}
        self.view_keys: dict[vtkCamera, int] = {}
        self.origins: dict[tuple[str, int], int] = {}  # The step that bound a name to the object with this id.
        self.is_in_step = False
        self.starts_task = False

    def provide(self) -> None:
        """Keeps the ready-made names current through reconnects and plugins, sparing those the code rebound."""
        compat.ensure_connected()
        current = (id(servermanager.ActiveConnection), id(simple.Wavelet), len(vars(simple)))
        if current == self.provided_for:
            return
        fresh = compat.public_names()
        fresh.update(paraview=paraview, simple=simple, servermanager=servermanager, exit=sys.exit, quit=sys.exit)
        fresh.update(post=paraview_post, __name__="__main__", __builtins__=__builtins__)
        for name, value in fresh.items():
            if self.values.get(name) is self.provided.get(name):
                self.values[name] = value
        self.provided, self.provided_for = fresh, current

    def own(self) -> dict[str, Any]:
        provided = self.provided
        return {name: value for name, value in self.values.items() if provided.get(name, UNBOUND) is not value}

    def begin_step(self) -> None:
        self.provide()
        self.is_in_step, self.starts_task = True, False
        self.before = self.own()
        self.lengths = {name: length(value) for name, value in self.before.items()}
        self.note_cameras(self.before)

    def drop_all(self) -> None:
        """As part of the running step, so that undoing it brings them back."""
        for name in self.before:
            self.bind(name, UNBOUND)
        self.starts_task = True

    def needs(self, code: ast.Module | None) -> list[int]:
        """The steps that bound the names which the running step's code reads before it has bound them itself."""
        names = code_facts.names_read_before_bound(code) if code and self.before and not self.starts_task else set()
        return sorted({self.origins.get((name, id(self.before[name])), 0) for name in names & self.before.keys()} - {0})

    def end_step(self, step: int, code: ast.Module | None) -> list[str]:
        """Remembers what the step bound or deleted, and gives those names. Imports stay for good."""
        self.is_in_step = False
        before, after, self.before = self.before, self.own(), {}
        names = rebound(before, after)
        self.origins |= {
            (name, id(after[name])): step for name in (after if self.starts_task else names & after.keys())
        }
        while len(self.origins) > 20 * STEPS_REMEMBERED:
            del self.origins[next(iter(self.origins))]
        names = {name for name in names if isinstance(name, str) and not is_module(after.get(name))}
        if names and code:
            names -= code_facts.imported_names(code, self.values)
        resized = [name for name in before.keys() - names if length(after.get(name)) != self.lengths[name]]
        self.remember(step, names, before, after, resized)
        return sorted(names)

    def remember(self, step: int, names: set[str], before: Variables, after: Variables, resized: list[str]) -> None:
        if names or resized:
            old, new = ({name: holdable(side.get(name, UNBOUND)) for name in names} for side in (before, after))
            self.rebindings[step] = Rebinding(old, new, resized, sum(map(weight, old.values())))
            self.forget_oldest()

    def note_changed_inside(self, step: int, names: set[str]) -> None:
        if names:
            self.rebindings.setdefault(step, Rebinding({}, {}, [])).changed_inside = sorted(names)

    def forget_oldest(self) -> None:
        total = sum(rebinding.weight for rebinding in self.rebindings.values())
        while len(self.rebindings) > STEPS_REMEMBERED or (total > BYTES_REMEMBERED and len(self.rebindings) > 1):
            total -= self.rebindings.pop(next(iter(self.rebindings))).weight

    def bind(self, name: str, value: Any) -> None:
        value = self.provided.get(name, UNBOUND) if value is UNBOUND else value
        if value is UNBOUND:
            self.values.pop(name, None)
        else:
            self.values[name] = value

    def follow(self, leaving: list[tuple[int, list[str]]], entering: list[int], as_step: int) -> dict[str, list[str]]:
        """Takes back the bindings of some steps and repeats those of others, both given oldest first.

        With `as_step`, that is remembered as what that step did.
        """
        self.provide()
        start, changed_inside = self.own(), set()
        for step, names in reversed(leaving):
            rebinding = self.rebindings.get(step) or Rebinding(dict.fromkeys(names, UNBOUND), {}, [])
            rebinding.weight = sum(map(weight, rebinding.after.values()))  # Those are now held here alone.
            changed_inside.update(rebinding.changed_inside)
            for name, value in rebinding.before.items():
                self.bind(name, value)
        for rebinding in filter(None, map(self.rebindings.get, entering)):
            rebinding.weight = sum(map(weight, rebinding.before.values()))
            changed_inside.update(rebinding.changed_inside if as_step else ())
            for name, value in rebinding.after.items():
                self.bind(name, value)
        end = self.own()
        if as_step:
            self.remember(as_step, rebound(start, end), start, end, [])
        self.forget_oldest()
        self.renew_cameras()
        return {
            "dropped": shown(start.keys() - end.keys()),
            "rebound": shown({name for name, value in end.items() if start.get(name, UNBOUND) is not value}),
            "changed_inside": shown(changed_inside & end.keys()),
        }

    def note_cameras(self, variables: dict[str, Any]) -> None:
        """A camera is no proxy, but goes with its view."""
        if any(camera and camera not in self.view_keys for camera in map(compat.camera_in, variables.values())):
            for view in simple.GetRenderViews():
                self.view_keys[view.SMProxy.GetActiveCamera()] = wrappers.key_of(view.SMProxy)

    def renew_cameras(self) -> None:
        for name, value in self.own().items():
            camera = compat.camera_in(value)
            view = camera and wrappers.proxy_with_key(self.view_keys.get(camera, 0))
            if view and view.GetActiveCamera() is not camera:
                self.values[name] = compat.wrap(view).GetActiveCamera()

    def reset(self) -> list[str]:
        dropped = shown(set(self.own()))
        self.values.clear()
        self.provided, self.rebindings, self.view_keys = {}, {}, {}
        self.provided_for = None
        return dropped


def shown(names: set[str]) -> list[str]:
    return sorted(name for name in names if isinstance(name, str) and not name.startswith("__"))


shared = Namespace()


def show_in_main() -> None:
    """Outside a step, `__main__` has these variables only where it has none of its own."""

    class Main(types.ModuleType):
        def __getattribute__(self, name: str) -> Any:
            is_ours = shared.is_in_step or name not in super().__getattribute__("__dict__")
            if is_ours and name in shared.values and not name.startswith("__"):
                return shared.values[name]
            return super().__getattribute__(name)

    sys.modules["__main__"].__class__ = Main
