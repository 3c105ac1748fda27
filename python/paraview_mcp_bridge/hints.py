"""Turns an exception into the valid choices, from the live objects in its frames."""

import re
import traceback
from typing import Any, Iterable

from paraview import servermanager

from . import host
from .wrappers import StaleProxy


def is_proxy(value: object) -> bool:
    return issubclass(type(value), servermanager.Proxy) and type(value) is not StaleProxy


def name_of_proxy(value: Any) -> str:
    """More telling than an address."""
    if not is_proxy(value) or not value.SMProxy:
        return ""
    manager = servermanager.ProxyManager()
    name = manager.GetProxyName("sources", value) or manager.GetProxyName("views", value)
    return f"<{type(value).__name__} {name!r}>" if name else f"<{type(value).__name__}>"


def offer(wrong: str, choices: Iterable[str], most: int = 40) -> str:
    """Suggests the nearest choices, and lists up to `most`."""
    names = [name for name in choices if name.isprintable()]
    near = host.closest(ascii(wrong)[1:-1], "\n".join(names)).splitlines()
    text = " Did you mean " + " or ".join(f"'{name}'" for name in near) + "?" if near else ""
    if names and most and (len(names) <= most or not near):
        rest = f" and {len(names) - most} more" if len(names) > most else ""
        text += f" The choices are: {', '.join(names[:most])}{rest}."
    return text


def failing_access(error: BaseException) -> tuple[Any, str, object] | None:
    """The proxy, the attribute and the value of the innermost access to a proxy that the error came through."""
    found = None
    for frame, _ in traceback.walk_tb(error.__traceback__):
        local = frame.f_locals
        if frame.f_code.co_name in ("__setattr__", "__getattr__") and is_proxy(local.get("self")):
            found = local["self"], local["name"], local.get("value")
        elif frame.f_code.co_name == "SetProperties" and is_proxy(local.get("pyproxy", local.get("proxy"))):
            name = str(local.get("param", local.get("key", "")))
            found = local.get("pyproxy", local.get("proxy")), name, local.get("params", {}).get(name)
    return found


def explain_access(proxy: Any, name: str, value: object) -> list[str]:
    kind = type(proxy).__name__
    properties = proxy.ListProperties()
    if name not in properties:
        # Names from ParaView's XML, as its C++ and its state files spell them, differ from Python's.
        known = proxy.SMProxy.GetProperty(name)
        spelling = f" Python calls it '{re.sub(r'[^A-Za-z0-9_]', '', known.GetXMLLabel())}'." if known else ""
        version = ".".join(
            str(getattr(servermanager.vtkSMProxyManager, f"GetVersion{part}")()) for part in ("Major", "Minor")
        )
        return [f"{kind} has no property '{name}' in ParaView {version}.{spelling}" + offer(name, properties)]
    available = getattr(proxy.GetProperty(name), "Available", None)
    if available and isinstance(value, str):
        return [f"'{value}' is not valid for {kind}.{name}." + offer(value, map(str, available))]
    return []


def explain_coloring(error: BaseException) -> list[str]:
    """ColorBy fails on a bare name, or on a component of an unknown array, with errors that speak of neither."""
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        display = frame.f_locals.get("rep", frame.f_locals.get("self"))  # Since 6.0, a method does the work.
        if frame.f_code.co_name == "ColorBy" and is_proxy(display):
            if frame.f_locals.get("value") is None:
                return ["For a solid color, set the display's ColorArrayName to ['POINTS', ''], and its DiffuseColor."]
            if source := getattr(display, "Input", None):
                arrays = {"POINTS": source.PointData.keys(), "CELLS": source.CellData.keys()}
                asked = frame.f_locals.get("arrayname")
                known = [name for names in arrays.values() for name in names]
                near = offer(asked, known, 0) if isinstance(asked, str) and asked not in known else ""
                choices = "; ".join(f"on '{kind}': {', '.join(names[:30])}" for kind, names in arrays.items() if names)
                return [f"ColorBy takes (association, array).{near} The data has {choices or 'no arrays'}."]
    return []


def explain(error: BaseException, variables: dict[str, Any]) -> list[str]:
    if isinstance(error, NameError) and error.name:
        sources = [name for name, _ in servermanager.ProxyManager().GetProxiesInGroup("sources")]
        near = offer(error.name, (name for name in variables if isinstance(name, str)), 0)
        lookup = f" A source is found with FindSource(name), for:{offer('', sources, 12).partition(':')[2]}"
        return [f"There is no '{error.name}'.{near}" + (lookup if sources and error.name[0].islower() else "")]
    if isinstance(error, SystemExit):
        return ["A step cannot end ParaView; only this step has ended."]
    if isinstance(error, Exception) and (access := failing_access(error)):
        return explain_access(*access)
    if isinstance(error, AttributeError) and error.name and error.obj is not None and type(error.obj) is not StaleProxy:
        near = offer(error.name, dir(error.obj), 0)
        return [f"There is no '{error.name}'.{near}"] if near else []
    return explain_coloring(error) if isinstance(error, Exception) else []
