"""Which properties a step's code has set. The others of a new proxy are ParaView's choice."""

from typing import Any, Callable

from paraview import servermanager, simple
from paraview_post.source import follow_animation_time

from . import lookups

_has_changed: dict[tuple[int, str], bool] = {}


def take() -> list[tuple[int, str, bool]]:
    """For each, the proxy's id, the property, and whether an assignment gave it a new value."""
    taken = [(*place, has_changed) for place, has_changed in _has_changed.items()]
    _has_changed.clear()
    return taken


def note(proxy: Any, name: str, has_changed: bool = False) -> None:
    if proxy:
        place = proxy.GetGlobalID(), name
        _has_changed[place] = has_changed or _has_changed.get(place, False)


def note_range(colors: Any, *_: Any, **__: Any) -> None:
    note(colors, "range")


def assign(original: Callable[..., None], proxy: Any, pname: str, arg: Any) -> None:
    prop = proxy.SMProxy.GetProperty(pname)
    before = prop.GetMTime() if prop else 0
    original(proxy, pname, arg)
    if pname == "AnimationTime" and prop:
        follow_animation_time(proxy.SMProxy)
    for path in (arg if isinstance(arg, (list, tuple)) else [arg])[:1] if pname.startswith("FileName") else ():
        lookups.note_link(path)
    if prop:
        note(proxy.SMProxy, pname, prop.GetMTime() != before)


def display_of(source: Any = None, view: Any = None) -> Any:
    """Unlike GetRepresentation, it makes none."""
    source, view = source or simple.GetActiveSource(), view or simple.GetActiveView()
    return source and view and servermanager.GetRepresentation(source, view)


def note_visibility(proxy: Any = None, view: Any = None, *_: Any, **__: Any) -> None:
    note(display_of(proxy, view), "Visibility")


def note_coloring(rep: Any = None, *_: Any, **__: Any) -> None:
    note(rep or display_of(), "ColorArrayName")


def note_legend(display: Any, view: Any, *_: Any) -> None:
    if colors := getattr(display, "LookupTable", None):
        legend = servermanager.vtkSMTransferFunctionProxy.FindScalarBarRepresentation
        note(legend(colors.SMProxy, getattr(view, "SMProxy", view)), "Visibility")
