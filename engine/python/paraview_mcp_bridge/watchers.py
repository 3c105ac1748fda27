"""Watches the few calls of `paraview.simple` whose effects no proxy shows. Outside a step they are as ever."""

import contextlib
import functools
import inspect
import math
import os
from typing import Any, Callable, Iterator

from paraview import make_name_valid, servermanager, simple

from . import compat, hints, host

WRITING_FUNCTIONS = (
    "SaveData",
    "CreateWriter",
    "SaveScreenshot",
    "SaveAnimation",
    "ExportView",
    "SaveState",
    "WriteImage",
)

_noticed: list[str] | None = None
_set_to_default: dict[Any, tuple[Any, list[float]]] = {}


@contextlib.contextmanager
def watching() -> Iterator[list[str]]:
    """Yields the list that takes the hints."""
    global _noticed
    _noticed = []
    try:
        yield _noticed
        _noticed.extend(overruled_arguments())
    finally:
        _noticed = None
        _set_to_default.clear()


def preceded(function: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if _noticed is not None:
            check(*args, **kwargs)
        return function(*args, **kwargs)

    return checked


def announce_file(*args: Any, **kwargs: Any) -> None:
    path = args[0] if args else kwargs.get("filename")
    if isinstance(path, (str, os.PathLike)):
        host.will_write(os.fsencode(path))
        folder = os.path.dirname(os.path.abspath(os.fsdecode(path)))
        if _noticed is not None and not os.path.isdir(folder) and not servermanager.ActiveConnection.IsRemote():
            _noticed.append(f"There is no folder {folder}, so the file cannot be written. os.makedirs makes it.")


def announce_writer(proxy: Any, *_: Any, **__: Any) -> None:
    if proxy.SMProxy.IsA("vtkSMWriterProxy") and proxy.SMProxy.GetProperty("FileName"):
        announce_file(proxy.SMProxy.GetProperty("FileName").GetElement(0))


def refuse_interaction(*_: Any, **__: Any) -> None:
    raise RuntimeError("Interact() would never return; the analyst can already use the view")


def check_assignment(prop: Any, *arguments: Any, **_: Any) -> None:
    values = list(arguments[-1] if arguments and isinstance(arguments[-1], (list, tuple)) else arguments[-1:])
    refuse_nan_for_widget(prop, values)
    _set_to_default.pop(prop.SMProperty, None)
    is_numeric = all(isinstance(value, (int, float)) for value in values)
    if is_numeric and isinstance(prop.Proxy, servermanager.SourceProxy) and prop.SMProperty.IsValueDefault():
        if prop.Proxy.GetXMLGroup() in ("sources", "filters") and values == prop[:]:
            _set_to_default[prop.SMProperty] = prop, values


def overruled_arguments() -> Iterator[str]:
    """ParaView takes a constructor's argument that equals the default as not given, and fits it to the data."""
    for prop, values in _set_to_default.values():
        owner = prop.SMProperty.GetParent()
        name = owner and servermanager.ProxyManager().GetProxyName("sources", owner)
        if name and prop[:] != values:
            yield (
                f"{name}.{make_name_valid(prop.SMProperty.GetXMLLabel())} is {prop.GetData()}: ParaView ignores "
                f"an argument that equals the default. Assign {values if len(values) > 1 else values[0]} afterwards."
            )


def refuse_nan_for_widget(prop: Any, values: list[object]) -> None:
    """A 3D widget and its property copy each other until they are equal, which for NaN overflows the stack."""
    if not any(isinstance(value, float) and math.isnan(value) for value in values):
        return
    proxy = prop.SMProperty.GetParent()
    for group in map(proxy.GetPropertyGroup, range(proxy.GetNumberOfPropertyGroups())):
        members = map(group.GetProperty, range(group.GetNumberOfProperties()))
        if (group.GetPanelWidget() or "").startswith("Interactive") and prop.SMProperty in members:
            raise ArithmeticError(f"{prop.SMProperty.GetXMLLabel()} cannot be NaN: its 3D widget would crash ParaView")


def check_preset(name: object = None, *_: Any) -> None:
    if _noticed is not None and isinstance(name, str) and name not in (presets := compat.preset_names()):
        _noticed.append(f"There is no preset '{name}', so the colors are unchanged." + hints.offer(name, presets, 12))


def install() -> None:
    checks = dict.fromkeys(WRITING_FUNCTIONS, announce_file) | {"Interact": refuse_interaction}
    for name, check in checks.items():
        if inspect.isfunction(getattr(simple, name, None)):
            watched = preceded(getattr(simple, name), check)
            for module in compat.defining_modules(name):
                setattr(module, name, watched)
    for name in ("SetData", "__setitem__"):
        setter = getattr(servermanager.VectorProperty, name)
        setattr(servermanager.VectorProperty, name, preceded(setter, check_assignment))
    source = servermanager.SourceProxy
    source.UpdatePipeline = preceded(source.UpdatePipeline, announce_writer)
    # Wrappers forward this to C++, where it answers an unknown name with nothing but False.
    servermanager.Proxy.ApplyPreset = property(lambda proxy: preceded(proxy.__getattr__("ApplyPreset"), check_preset))
    if method := compat.preset_method():
        servermanager.TransferFunctionProxy.ApplyPreset = preceded(method, lambda _, *rest, **__: check_preset(*rest))
