"""Which properties a step's code gives a new value. The others of a new proxy are ParaView's choice."""

import functools
from typing import Any

from paraview import servermanager

from . import defaults, watchers

_assigned: dict[tuple[int, str], None] = {}


def take() -> list[tuple[int, str]]:
    """Pairs of a proxy's id and a property."""
    taken = list(_assigned)
    _assigned.clear()
    return taken


def install() -> None:
    assign = servermanager.Proxy.SetPropertyWithName

    @functools.wraps(assign)
    def assign_and_note(proxy: Any, pname: str, arg: Any) -> None:
        prop = proxy.SMProxy.GetProperty(pname) if watchers.is_in_step() else None
        before = prop.GetMTime() if prop else 0
        assign(proxy, pname, arg)
        if prop and prop.GetMTime() != before:
            _assigned[proxy.SMProxy.GetGlobalID(), pname] = None

    def finish(controller: Any, wrapper: Any) -> Any:
        if watchers.is_in_step():
            return defaults.finish_with_sound_defaults(controller, wrapper)
        return controller.__getattr__("PostInitializeProxy")(wrapper)

    servermanager.Proxy.SetPropertyWithName = assign_and_note
    servermanager.ParaViewPipelineController.PostInitializeProxy = finish
