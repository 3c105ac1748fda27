"""Replaces functions of Python and of ParaView, for a case of a study and for the plugin's steps."""

import functools
import inspect
import pkgutil
import sys
import types
from typing import Any, Callable, NamedTuple

from paraview import servermanager, simple

from .defaults import finish_with_sound_defaults

Function = Callable[..., Any]
# The class of a color map's wrapper. Since 6.1 it has one of its own.
Maps = getattr(servermanager, "TransferFunctionProxy", servermanager.Proxy)


class Patch(NamedTuple):
    owner: Any  # A module, a class, or the name of a module that may not be imported. "" if the names have theirs.
    names: str
    replacement: Function  # It is called with the original, and then with the call's own arguments.
    reason: str


SOUND_DEFAULTS = Patch(
    servermanager.ParaViewPipelineController,
    "PostInitializeProxy",
    lambda _, *args: finish_with_sound_defaults(*args),
    "A filter takes junk defaults from an input that has not run.",
)


class StandIn:
    """Like a builtin, and unlike a function, it does not become a method when a class holds it."""

    def __init__(self, function: Function, module: str) -> None:
        functools.update_wrapper(self, function)
        self.function, self.__module__ = function, module

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __reduce__(self) -> str:
        return self.function.__name__


class ForwardedMethod:
    """For a method that ParaView's wrappers forward to C++, if their object there has it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.function: Function = lambda wrapper, *args, **kwargs: wrapper.__getattr__(name)(*args, **kwargs)

    def __get__(self, wrapper: Any, _: type) -> Any:
        if wrapper is None:
            return self
        wrapper.__getattr__(self.name)  # Raises AttributeError for an object that lacks it.
        return types.MethodType(self.function, wrapper)


def replace(owner: Any, name: str, patched: Callable[[Function], Function], set_in_class: Function) -> None:
    original = getattr(owner, name, None)
    if owner is simple:  # Since 6.0 it is a package, whose modules call each other. Not every version has each name.
        function = original and patched(original)
        for key, module in list(sys.modules.items()):
            if original and key.startswith("paraview.simple") and vars(module).get(name) is original:
                setattr(module, name, function)
    elif original is None or isinstance(original, ForwardedMethod):
        method = vars(owner).get(name) or ForwardedMethod(name)
        method.function = patched(method.function)
        setattr(owner, name, method)
    elif inspect.isbuiltin(original):
        setattr(owner, name, StandIn(patched(original), owner.__name__))
    elif inspect.isfunction(original) or inspect.ismodule(owner):
        setattr(owner, name, patched(original))
    else:
        set_in_class(owner, name, patched(original))


def apply(patch: Patch, is_active: Callable[[], bool] = lambda: True, set_in_class: Function = setattr) -> bool:
    """Gives False, and does nothing, while its module is not imported. `set_in_class` is for a class written in C."""

    def patched(original: Function) -> Function:
        @functools.wraps(original)
        def choose(*args: Any, **kwargs: Any) -> Any:
            return patch.replacement(original, *args, **kwargs) if is_active() else original(*args, **kwargs)

        return choose

    is_named = isinstance(patch.owner, str)
    if is_named and patch.owner and patch.owner not in sys.modules:
        return False
    for name in patch.names.split():
        path, _, name = (f"{patch.owner}.{name}".lstrip(".") if is_named else name).rpartition(".")
        replace(pkgutil.resolve_name(path) if is_named else patch.owner, name, patched, set_in_class)
    return True
