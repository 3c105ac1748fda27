"""What a live scene is, as plain data, and how two such differ. It leaves out the properties that have no effect."""

import math
import re
from typing import Any, Iterator

from paraview import make_name_valid, servermanager, simple

Facts = dict[str, Any]
# These are written by other means, or ParaView writes them by itself.
ELSEWHERE = re.compile(
    "Representations|HiddenRepresentations|HiddenProps|View(Size|Time|Position)|CacheKey|UseCache|LookupTable|"
    "ScalarOpacityFunction|TransferFunction2D|ColorArrayName|Visibility|UseSeparateColorMap|OSPRay.*|Stereo.*|Sticky.*|"
    "ScalarRangeInitialized|NameOfLastPresetApplied|.*Manipulators|HyperTreeGrid.*|CenterOfRotation|DataRangeM..|"
    "Select(TCoord|Normal|Tangent)Array|Selection.*|Enabled|Position2|InteractionMode|DummyInput|Assembly|Block(Color)"
)
UNWRITTEN = {"additional_lights": "lights", "extractors": "extractors", "comparative_cues": "comparative values"}


def elements(prop: Any) -> list[Any]:
    return [prop.GetElement(index) for index in range(prop.GetNumberOfElements())]


def held(prop: Any) -> list[Any]:
    return [proxy for proxy in map(prop.GetProxy, range(prop.GetNumberOfProxies())) if proxy]


def is_met(proxy: Any, rule: Any) -> bool:
    """One of the rules by which ParaView's panel shows a property. One that is not understood counts as met."""
    parts = list(map(rule.GetNestedElement, range(rule.GetNumberOfNestedElements()))) if rule else []
    if not rule or rule.GetAttribute("type") != "GenericDecorator":
        return (any if rule and rule.GetAttribute("type") == "or" else all)(is_met(proxy, part) for part in parts)
    other = proxy.GetProperty(rule.GetAttribute("property") or "")
    if not other or rule.GetAttribute("number_of_components"):
        return True
    values = [each.GetXMLName() for each in held(other)] if other.IsA("vtkSMProxyProperty") else elements(other)
    wanted = [rule.GetAttribute("value")] if rule.GetAttribute("value") else rule.GetAttributeOrEmpty("values").split()
    value = (values + ["null"] * 5)[int(rule.GetAttribute("index") or 0)]
    return bool((str(value) in wanted) != (rule.GetAttribute("inverse") == "1"))


def has_effect(proxy: Any, key: str) -> bool:
    prop = proxy.GetProperty(key)
    groups = map(proxy.GetPropertyGroup, range(proxy.GetNumberOfPropertyGroups()))
    own = [group for group in groups if prop in map(group.GetProperty, range(group.GetNumberOfProperties()))]
    if key == "Position" and proxy.GetProperty("WindowLocation"):
        return elements(proxy.GetProperty("WindowLocation")) == [0]
    if "AxisRangeM" in key:
        return elements(proxy.GetProperty(key.partition("Range")[0] + "UseCustomRange")) == [1]
    if key == "CameraParallelScale":
        return elements(proxy.GetProperty("CameraParallelProjection")) == [1]
    return is_met(proxy, prop.GetHints()) and (not own or any(is_met(proxy, group.GetHints()) for group in own))


def source_names() -> dict[Any, str]:
    """In the order of their making. Namesakes are told apart."""
    names: dict[Any, str] = {}
    for (name, _), source in sorted(simple.GetSources().items(), key=lambda entry: int(entry[0][1])):
        while name in names.values():
            name += "\0"
        names[source.SMProxy] = name
    return names


def properties_of(wrapper: Any, is_part: bool = False) -> Facts:
    """By their names in Python. Each has its `raw` elements and its `value` for Python, or is `inputs` or a `part`."""
    proxy, sources = wrapper.SMProxy, source_names()
    found: Facts = {}
    if is_part and proxy.GetProperty("Visibility") and elements(proxy.GetProperty("Visibility")) == [0]:
        return {"Visibility": {"raw": [0], "value": 0}}
    entries = servermanager.PropertyIterator(wrapper)
    for _ in entries:
        key, name = entries.GetKey(), make_name_valid(entries.PropertyLabel)
        prop = proxy.GetProperty(key)
        is_elsewhere = ELSEWHERE.fullmatch(key) and not (is_part and key == "Visibility")
        if is_elsewhere or prop.GetInformationOnly() or prop.GetIsInternal() or not has_effect(proxy, key):
            continue
        if prop.IsA("vtkSMVectorProperty"):
            raw, value = elements(prop), wrapper.GetProperty(key).GetData()
            if prop.FindDomain("vtkSMArrayListDomain") and len(raw) == 5:
                raw, value = raw[3:], ["CELLS" if raw[3] == "1" else value[0] or "POINTS", raw[4]]
                raw = [raw[0] or "0", raw[1]] if raw[1] else []  # ParaView reads no association as points.
            elif prop.FindDomain("vtkSMArraySelectionDomain") or key == "SeriesVisibility":
                pairs = zip(raw[::2], raw[1::2]) if set(raw[1::2]) <= {"0", "1"} and len(raw) % 2 == 0 else None
                raw = value = sorted(entry for entry, flag in pairs if flag == "1") if pairs else sorted(raw)
            elif key.startswith("Series") and not key.endswith("Prefix"):  # Only those of the series that are shown.
                width, flags = 4 if key == "SeriesColor" else 2, elements(proxy.GetProperty("SeriesVisibility"))
                shown = [entry for entry, flag in zip(flags[::2], flags[1::2]) if flag == "1"]
                rows = sorted(raw[i : i + width] for i in range(0, len(raw), width) if raw[i] in shown)
                raw = value = [cell for row in rows for cell in row]
            plain = value if isinstance(value, (int, float, str)) else raw if value is None else list(value)
            is_file = bool(prop.FindDomain("vtkSMFileListDomain"))
            found[name] = {"raw": raw, "value": raw[0] if is_file and len(raw) == 1 else plain, "is_file": is_file}
        elif prop.IsA("vtkSMProxyProperty") and (parts := held(prop)):
            if parts[0] in sources and prop.IsA("vtkSMInputProperty"):
                ports = map(prop.GetOutputPortForConnection, range(len(parts)))
                found[name] = {"inputs": [[sources.get(part), port] for part, port in zip(parts, ports)]}
            elif prop.FindDomain("vtkSMProxyListDomain"):
                part = servermanager._getPyProxy(parts[0])
                found[name] = {"part": parts[0].GetXMLLabel(), "properties": properties_of(part, True)}
            elif key not in ("AdditionalLights", "Cues"):
                found[name] = {"other": parts[0].GetXMLLabel()}
    return found


def display_facts(display: Any) -> Facts:
    facts: Facts = {"properties": properties_of(display), "color": None}
    facts["properties"].pop("Input", None)
    if display.SMProxy.GetProperty("ColorArrayName") and display.ColorArrayName[1] and display.LookupTable:
        colors = display.LookupTable
        uses_opacity = display.Representation == "Volume" or colors.EnableOpacityMapping
        opacity = servermanager.vtkSMPropertyHelper(colors.SMProxy, "ScalarOpacityFunction").GetAsProxy()
        facts["color"] = {
            "array": list(display.ColorArrayName),
            "separate": bool(getattr(display, "UseSeparateColorMap", 0)),
            "map": properties_of(colors),
            "opacity": properties_of(servermanager._getPyProxy(opacity)) if uses_opacity and opacity else {},
        }
    return facts


def view_facts(view: Any) -> Facts:
    facts: Facts = {"type": view.GetXMLName(), "properties": properties_of(view), "shown": {}}
    visible = [each for each in view.Representations if each.SMProxy.GetProperty("Visibility") and each.Visibility]
    legends = [each for each in visible if each.GetXMLName() == "ScalarBarWidgetRepresentation"]
    for display in (each for each in visible if each.SMProxy.GetProperty("Input") and each.Input):
        entry = display_facts(display)
        entry["source"] = [source_names().get(display.Input.SMProxy), display.Input.Port]
        if entry["color"]:
            own = [legend for legend in legends if legend.LookupTable == display.LookupTable]
            entry["color"]["legend"] = properties_of(own[0]) if own else None
        facts["shown"]["{}:{}".format(*entry["source"])] = entry
    maps = [each.LookupTable for each in visible if each not in legends and display_facts(each)["color"]]
    facts["legends for nothing shown"] = sorted(each.Title for each in legends if each.LookupTable not in maps)
    return facts


def cells_of(layout: Any, cell: int = 0) -> Any:
    """A view's name, None, or a split with its two halves."""
    if layout.IsSplitCell(cell):
        split = "SplitHorizontal" if layout.GetSplitDirection(cell) == layout.HORIZONTAL else "SplitVertical"
        return [split, layout.GetSplitFraction(cell), cells_of(layout, 2 * cell + 1), cells_of(layout, 2 * cell + 2)]
    return layout.GetView(cell) and servermanager.ProxyManager().GetProxyName("views", layout.GetView(cell))


def named(group: str) -> dict[str, Any]:
    entries = servermanager.ProxyManager().GetProxiesInGroup(group).items()
    return {name: proxy for (name, _), proxy in sorted(entries, key=lambda entry: int(entry[0][1]))}


def scene_facts() -> Facts:
    manager = servermanager.ProxyManager()
    facts: Facts = {"sources": {}, "views": {name: view_facts(view) for name, view in named("views").items()}}
    for proxy, name in source_names().items():
        source = servermanager._getPyProxy(proxy)
        facts["sources"][name] = {"function": type(source).__name__, "properties": properties_of(source)}
    is_split = len(facts["views"]) > 1
    facts["layouts"] = {name: cells_of(each.SMProxy) for name, each in named("layouts").items() if is_split}
    facts["palette"] = properties_of(simple.GetSettingsProxy("ColorPalette"))
    facts["time"] = simple.GetTimeKeeper().Time
    facts["links"] = {}
    for name in map(manager.SMProxyManager.GetLinkName, range(manager.SMProxyManager.GetNumberOfLinks())):
        link = manager.SMProxyManager.GetRegisteredLink(name)
        ends = map(link.GetLinkedProxy, range(link.GetNumberOfLinkedObjects()))
        views = sorted({manager.GetProxyName("views", end) or "" for end in ends})
        facts["links"][name] = views if link.IsA("vtkSMCameraLink") else "a link between properties"
    facts |= {words: len(named(group)) for group, words in UNWRITTEN.items()}
    cues = [cue for cue in held(simple.GetAnimationScene().SMProxy.GetProperty("Cues")) if cue.GetProperty("KeyFrames")]
    facts["animation tracks"] = sum(bool(held(cue.GetProperty("KeyFrames"))) for cue in cues)
    return facts


def frame_facts() -> Facts:
    """What decides the frames of a saved animation."""
    scene = simple.GetAnimationScene()
    if scene.PlayMode == "Sequence":
        return {name: getattr(scene, name) for name in ("StartTime", "EndTime", "NumberOfFrames")} | {"steps": None}
    return {"steps": elements(simple.GetTimeKeeper().SMProxy.GetProperty("TimestepValues"))}


def data_facts() -> Facts:
    facts = {}
    for proxy, name in source_names().items():
        proxy.UpdatePipeline(simple.GetTimeKeeper().Time)
        data = proxy.GetDataInformation()
        facts[name] = {"points": data.GetNumberOfPoints(), "cells": data.GetNumberOfCells()}
        facts[name] |= {"rows": data.GetNumberOfRows(), "bounds": list(data.GetBounds())}
        for fields in map(data.GetAttributeInformation, (0, 1, 6)):
            for array in map(fields.GetArrayInformation, range(fields.GetNumberOfArrays())):
                facts[name]["the range of " + array.GetName()] = list(array.GetComponentRange(0))
    return facts


def are_close(a: Any, b: Any) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(are_close, a, b))
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-13) or (a != a and b != b)
    return bool(a == b)


def differences(wanted: Any, found: Any, path: str = "") -> Iterator[str]:
    if isinstance(wanted, dict) and isinstance(found, dict) and "raw" not in wanted:
        for key in wanted | found:
            step = path if key in ("properties", "sources", "views", "color") else f"{path} {key}".strip()
            yield from differences(wanted.get(key), found.get(key), step)
        return
    wanted, found = (each["raw"] if isinstance(each, dict) and "raw" in each else each for each in (wanted, found))
    if not are_close(wanted, found):
        how = "is missing" if found is None else "is too much" if wanted is None else f"is {found}, not {wanted}"
        yield f"in the script's scene, {path} {how}".replace("\0", "")[:300]
