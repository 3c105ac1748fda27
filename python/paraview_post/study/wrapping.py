"""Replaces functions for the rest of a process that runs one case."""

import functools
import inspect
import sys
from typing import Any, Callable

from paraview import simple

Function = Callable[..., Any]


class StandIn:
    """Like a builtin, and unlike a function, it does not become a method when a class holds it."""

    def __init__(self, function: Function, module: str) -> None:
        functools.update_wrapper(self, function)
        self.function, self.__module__ = function, module

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __reduce__(self) -> str:
        return self.function.__name__


def defining_modules(function: str) -> list[Any]:
    """The modules through which a function is called. Since 6.0, `paraview.simple` is a package."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("paraview.simple")]
    return [module for module in modules if vars(module).get(function) is getattr(simple, function)]


def wrapped(original: Function, replacement: Function) -> Function:
    return functools.wraps(original)(lambda *args, **kwargs: replacement(original, *args, **kwargs))


def forwarding(name: str) -> Function:
    """ParaView's wrappers pass a method that they lack on to C++."""
    return lambda wrapper, *args: wrapper.__getattr__(name)(*args)


def wrap_savefig(replacement: Function) -> None:
    if module := sys.modules.get("matplotlib.figure"):
        wrap(module.Figure, "savefig", replacement)


def wrap(owner: Any, names: str, replacement: Function) -> None:
    """The replacement is called with the original, and then with the call's own arguments."""
    for name in names.split():
        original = getattr(owner, name, None)
        if inspect.isclass(owner):
            setattr(owner, name, wrapped(original if callable(original) else forwarding(name), replacement))
        elif original and owner is simple:  # Not every version has each function.
            function = wrapped(original, replacement)
            for module in defining_modules(name):
                setattr(module, name, function)
        elif original:
            setattr(owner, name, StandIn(wrapped(original, replacement), owner.__name__))
