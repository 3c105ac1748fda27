"""Checks for the calls that would crash ParaView, or that fail without a word. `patches` says where each is used."""

import math
import os
from typing import Any, Callable

from paraview import make_name_valid, servermanager, simple

from . import assignments, compat, hints, host
from .current_step import Refusal, hint

FLOATS = (10, 11)  # VTK_FLOAT and VTK_DOUBLE.

_set_to_default: dict[Any, tuple[Any, list[float]]] = {}


def check_precision(writer: Any) -> None:
    has_precision = writer.GetProperty("Precision")
    if not (source := has_precision and servermanager.vtkSMPropertyHelper(writer, "Input").GetAsProxy()):
        return
    source.UpdatePipeline(simple.GetTimeKeeper().Time)
    data, digits = source.GetDataInformation(), writer.GetProperty("Precision").GetElement(0)
    ranges = dict(zip("xyz", zip(data.GetBounds()[::2], data.GetBounds()[1::2]))) if data.GetNumberOfPoints() else {}
    for fields in map(data.GetAttributeInformation, (0, 1, 6)):
        arrays = map(fields.GetArrayInformation, range(fields.GetNumberOfArrays()))
        ranges |= {each.GetName(): each.GetComponentFiniteRange(0) for each in arrays if each.GetDataType() in FLOATS}
    for name, (low, high) in ranges.items():
        if high > low and (needed := math.ceil(math.log10(max(-low, high) / (high - low))) + 4) > digits + 1:
            hint(
                f"With a Precision of {digits} digits, the file cannot tell apart the values of {name}, which run from "
                f"{low:.12g} to {high:.12g}. Pass Precision={min(needed + 3, 17)}."
            )
            return


def refuse_interaction(*_: Any, **__: Any) -> None:
    raise Refusal("Interacting with a view would never return; the analyst can already use it")


def select_by_query(original: Callable[..., Any], query: Any = None, proxy: Any = None) -> Any:
    if not host.has_window:
        return original(query, proxy)
    kind = "CELL" if original.__name__ == "SelectCells" else "POINT"
    name = proxy and servermanager.ProxyManager().GetProxyName("sources", proxy)
    source = f", Source=FindSource({name!r})" if name else ""
    call = f"QuerySelect(QueryString={str(query or 'id >= 0')!r}, FieldType={kind!r}{source})"
    raise Refusal(f"{original.__name__} would crash ParaView's window. Use `{call}`")


def check_assignment(prop: Any, *arguments: Any, **_: Any) -> None:
    values = list(arguments[-1] if arguments and isinstance(arguments[-1], (list, tuple)) else arguments[-1:])
    refuse_nan_for_widget(prop, values)
    _set_to_default.pop(prop.SMProperty, None)
    is_numeric = values and all(isinstance(value, (int, float)) for value in values)
    if is_numeric and isinstance(prop.Proxy, servermanager.SourceProxy) and prop.SMProperty.IsValueDefault():
        if prop.Proxy.GetXMLGroup() in ("sources", "filters") and values == list(prop):
            _set_to_default[prop.SMProperty] = prop, values


def report_overruled_arguments() -> None:
    """ParaView takes a constructor's argument that equals the default as not given, and fits it to the data."""
    assigned = list(_set_to_default.values())
    _set_to_default.clear()
    for prop, values in assigned:
        owner = prop.SMProperty.GetParent()
        name = owner and servermanager.ProxyManager().GetProxyName("sources", owner)
        if name and list(prop) != values:
            hint(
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


def check_preset(colors: Any, name: object = None, *_: Any, **__: Any) -> None:
    assignments.note(colors, "shape")
    if isinstance(name, str) and name not in (presets := compat.preset_names()):
        hint(f"There is no preset '{name}', so the colors are unchanged." + hints.offer(name, presets, 12))


def check_representation(display: Any, name: object = None, *_: Any) -> None:
    assignments.note(display, "Representation")
    if isinstance(name, str) and name not in (choices := list(display.GetProperty("Representation").Available)):
        hint(f"There is no representation '{name}', so the display is unchanged." + hints.offer(name, choices))


def check_state_file(file: str) -> None:
    if file.lower().endswith(".py") and os.path.exists(file):
        with open(file, "rb") as written:
            if written.read(1) == b"<":
                code = f"from paraview import smstate; open({file!r}, 'w').write(smstate.get_state())"
                hint(f"SaveState wrote XML, not Python, into {file}. Mend: `{code}`")
