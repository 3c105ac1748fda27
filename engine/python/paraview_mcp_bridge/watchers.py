"""Watches the few calls of `paraview.simple` whose effects no proxy shows. Outside a step they are as ever."""

import functools
import inspect
import math
import os
import threading
from typing import Any, Callable, Iterator

from paraview import make_name_valid, servermanager, simple

from . import compat, figures, hints, host, outputs
from .wrappers import MAIN_THREAD

WRITING_FUNCTIONS = ("SaveScreenshot", "ExportView", "SaveState", "WriteImage")
FLOATS = (10, 11)  # VTK_FLOAT and VTK_DOUBLE.

_noticed: list[str] | None = None
_set_to_default: dict[Any, tuple[Any, list[float]]] = {}


class Refusal(RuntimeError):
    """For a call that would hang or crash ParaView."""


def begin_step() -> None:
    global _noticed
    _noticed = []


def end_step() -> list[str]:
    """Gives the hints."""
    attempt(lambda: list(map(notice, overruled_arguments())))
    noticed = _noticed or []
    disown()
    return noticed


def disown() -> None:
    global _noticed
    _noticed = None
    _set_to_default.clear()


def is_in_step() -> bool:
    return _noticed is not None and threading.get_ident() == MAIN_THREAD


def notice(hint: str) -> None:
    if _noticed is not None and hint not in _noticed:
        _noticed.append(hint)


def attempt(check: Callable[..., object], *args: Any, **kwargs: Any) -> None:
    """A check that fails must not fail the step."""
    try:
        check(*args, **kwargs)
    except Refusal:
        raise
    except Exception as error:
        notice(f"One of ParaView MCP's own checks was skipped, because it raised {error!r}.")


def preceded(function: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if is_in_step():
            attempt(check, *args, **kwargs)
        return function(*args, **kwargs)

    return checked


def followed(function: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if is_in_step():
            attempt(check, *args, **kwargs)
        return result

    return checked


def announce(files: list[str], is_on_server: bool = False) -> None:
    if is_on_server and servermanager.ActiveConnection.IsRemote():
        host.note_untracked(f"wrote {ascii(files[0])[1:-1]} on the server")
        return
    host.writer_will_write([os.fsencode(file) for file in files])
    if not os.path.isdir(folder := os.path.dirname(os.path.abspath(files[0]))):
        notice(f"There is no folder {folder}, so the file cannot be written. os.makedirs makes it.")


def announce_file(filename: object = None, *_: Any, **__: Any) -> None:
    if isinstance(filename, (str, os.PathLike)):
        announce(outputs.with_sidecars(os.fsdecode(filename)))


def announce_animation(
    filename: object = None, viewOrLayout: Any = None, scene: Any = None, *_: Any, **params: Any
) -> None:
    if isinstance(filename, (str, os.PathLike)):
        announce(outputs.of_animation(os.fsdecode(filename), scene or simple.GetAnimationScene(), params))


def with_all_frames(save: Callable[..., Any]) -> Callable[..., Any]:
    """Unless it is told which, ParaView 5.13 saves only the first."""

    @functools.wraps(save)
    def save_all(filename: Any, viewOrLayout: Any = None, scene: Any = None, *rest: Any, **params: Any) -> Any:
        played = scene or simple.GetAnimationScene()
        if is_in_step() and played.PlayMode != "Real Time" and (frames := outputs.frames_of(played, params)):
            params.setdefault("FrameWindow", [frames[0], frames[-1]])
        return save(filename, viewOrLayout, scene, *rest, **params)

    return save_all


def announce_writer(proxy: Any, *_: Any, **__: Any) -> None:
    if proxy.SMProxy.IsA("vtkSMWriterProxy") and proxy.SMProxy.GetProperty("FileName"):
        announce(outputs.of_writer(proxy.SMProxy), is_on_server=True)
        check_precision(proxy.SMProxy)


def check_precision(writer: Any) -> None:
    source = servermanager.vtkSMPropertyHelper(writer, "Input").GetAsProxy()
    if not writer.GetProperty("Precision") or not source:
        return
    source.UpdatePipeline(simple.GetTimeKeeper().Time)
    data, digits = source.GetDataInformation(), writer.GetProperty("Precision").GetElement(0)
    ranges = dict(zip("xyz", zip(data.GetBounds()[::2], data.GetBounds()[1::2]))) if data.GetNumberOfPoints() else {}
    for fields in map(data.GetAttributeInformation, (0, 1, 6)):
        arrays = map(fields.GetArrayInformation, range(fields.GetNumberOfArrays()))
        ranges |= {each.GetName(): each.GetComponentFiniteRange(0) for each in arrays if each.GetDataType() in FLOATS}
    for name, (low, high) in ranges.items():
        if high > low and (needed := math.ceil(math.log10(max(-low, high) / (high - low))) + 4) > digits + 1:
            notice(
                f"With a Precision of {digits} digits, the file cannot tell apart the values of {name}, which run from "
                f"{low:.12g} to {high:.12g}. Pass Precision={min(needed + 3, 17)}."
            )
            return


def refuse_interaction(*_: Any, **__: Any) -> None:
    raise Refusal("Interacting with a view would never return; the analyst can already use it")


def check_assignment(prop: Any, *arguments: Any, **_: Any) -> None:
    values = list(arguments[-1] if arguments and isinstance(arguments[-1], (list, tuple)) else arguments[-1:])
    refuse_nan_for_widget(prop, values)
    _set_to_default.pop(prop.SMProperty, None)
    is_numeric = values and all(isinstance(value, (int, float)) for value in values)
    if is_numeric and isinstance(prop.Proxy, servermanager.SourceProxy) and prop.SMProperty.IsValueDefault():
        if prop.Proxy.GetXMLGroup() in ("sources", "filters") and values == list(prop):
            _set_to_default[prop.SMProperty] = prop, values


def overruled_arguments() -> Iterator[str]:
    """ParaView takes a constructor's argument that equals the default as not given, and fits it to the data."""
    for prop, values in _set_to_default.values():
        owner = prop.SMProperty.GetParent()
        name = owner and servermanager.ProxyManager().GetProxyName("sources", owner)
        if name and list(prop) != values:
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
            raise Refusal(f"{prop.SMProperty.GetXMLLabel()} cannot be NaN: its 3D widget would crash ParaView")


def check_preset(name: object = None, *_: Any) -> None:
    if isinstance(name, str) and name not in (presets := compat.preset_names()):
        notice(f"There is no preset '{name}', so the colors are unchanged." + hints.offer(name, presets, 12))


def check_representation(display: Any, name: object = None, *_: Any) -> None:
    if isinstance(name, str) and name not in (choices := list(display.GetProperty("Representation").Available)):
        notice(f"There is no representation '{name}', so the display is unchanged." + hints.offer(name, choices))


def check_state_file(filename: Any, *_: Any, **__: Any) -> None:
    if (file := os.fsdecode(filename)).lower().endswith(".py") and os.path.exists(file):
        with open(file, "rb") as written:
            if written.read(1) == b"<":
                code = f"from paraview import smstate; open({file!r}, 'w').write(smstate.get_state())"
                notice(f"SaveState wrote XML, not Python, into {file}. Mend: `{code}`")


def watch(name: str, wrap: Callable[..., Callable[..., Any]], *checks: Callable[..., None]) -> None:
    if inspect.isfunction(getattr(simple, name, None)):
        watched = wrap(getattr(simple, name), *checks)
        for module in compat.defining_modules(name):
            setattr(module, name, watched)


def install() -> None:
    watch("SaveAnimation", followed, functools.partial(figures.add_movie, simple.SaveAnimation))
    watch("SaveAnimation", preceded, announce_animation)
    watch("SaveState", followed, check_state_file)
    watch("Interact", preceded, refuse_interaction)
    for name in WRITING_FUNCTIONS:
        watch(name, preceded, announce_file)
    for name in ("SaveScreenshot", "SaveAnimation"):
        watch(name, followed, functools.partial(figures.note_saved, name))
    watch("SaveAnimation", with_all_frames)
    for name in ("SetData", "__setitem__"):
        setter = getattr(servermanager.VectorProperty, name)
        setattr(servermanager.VectorProperty, name, preceded(setter, check_assignment))
    source = servermanager.SourceProxy
    source.UpdatePipeline = preceded(source.UpdatePipeline, announce_writer)
    # Wrappers forward these to C++, where they answer an unknown name with nothing but False.
    servermanager.Proxy.SetRepresentationType = property(
        lambda display: preceded(
            display.__getattr__("SetRepresentationType"), functools.partial(check_representation, display)
        )
    )
    servermanager.Proxy.ApplyPreset = property(lambda proxy: preceded(proxy.__getattr__("ApplyPreset"), check_preset))
    if method := compat.preset_method():
        servermanager.TransferFunctionProxy.ApplyPreset = preceded(method, lambda _, *rest, **__: check_preset(*rest))
