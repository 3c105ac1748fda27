"""Finds the numbers that a name means: an array, one of its components, or a quantity of a tensor.

The result is a field, as `analysis.fields` describes it.
"""

import difflib
import re
from typing import Any, Iterable

Field = dict[str, Any]
ASSOCIATIONS = {"points": 0, "cells": 1, "rows": 6}
ENTRIES = [a + b for a in "xyz" for b in "xyz"]
USUAL_NAMES = {2: ["x", "y"], 3: ["x", "y", "z"], 6: ["xx", "yy", "zz", "xy", "yz", "xz"], 9: ENTRIES}
OF_TENSORS = ["von_mises", "max_principal", "mid_principal", "min_principal", "norm"]
SYNONYMS = {"mises": "von_mises", "vonmises": "von_mises", "mag": "magnitude"}
SYNONYMS |= {f"principal_{end}": f"{end}_principal" for end in ("max", "mid", "min")}
SYNONYMS |= {f"principal_{rank}": f"{end}_principal" for rank, end in enumerate(("max", "mid", "min"), 1)}


def offer(wrong: str, choices: Iterable[str]) -> str:
    names = list(choices)
    near = [name for name in names if difflib.get_close_matches(wrong.lower(), [name.lower()])][:3]
    suggestion = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
    return f"{suggestion} The choices are: {', '.join(names[:40])}." if names else ""


def axes_in(name: str, count: int) -> str:
    """The axes that a component's name ends with: "xy" for "XY", "S12" and "stress_xy"."""
    return name.lower()[-count:].translate(str.maketrans("123", "xyz"))


def tensor_layout(names: list[str]) -> list[int] | None:
    """Which component has each entry of the tensor. None if these are not the components of one."""
    axes = [axes_in(name, 2) for name in names]
    if len(names) not in (6, 9) or not all(entry in axes or entry[::-1] in axes for entry in ENTRIES):
        return None
    return [axes.index(entry if entry in axes else entry[::-1]) for entry in ENTRIES]


class Arrays:
    """Those that a source has now."""

    def __init__(self, information: Any) -> None:
        self.components: dict[str, dict[str, list[str]]] = {}  # Their names, by association and array.
        self.has_own_names: set[str] = set()
        for group, association in ASSOCIATIONS.items():
            arrays = information.GetAttributeInformation(association)
            self.components[group] = {}
            for array in map(arrays.GetArrayInformation, range(arrays.GetNumberOfArrays())):
                if array.GetDataTypeAsString() != "string":
                    self.components[group][array.GetName()] = self.names_of(array)

    def names_of(self, array: Any) -> list[str]:
        count = array.GetNumberOfComponents()
        names, usual = [str(array.GetComponentName(at)) for at in range(count)], USUAL_NAMES.get(count, [])
        if count == 1 or [name.lower() for name in names] == usual or names == [str(at) for at in range(count)]:
            return usual or [str(at) for at in range(count)]
        self.has_own_names.add(array.GetName())
        return names

    def columns_of(self, name: str, group: str) -> dict[str, tuple[str, int]]:
        """By their names. Exodus readers make a vector `s_x` of `s_xx`, `s_xy` and `s_xz`, which is undone here."""
        arrays = self.components[group]
        if name in arrays:
            return {component: (name, at) for at, component in enumerate(arrays[name])}
        spelled = {array.lower(): (array, 0) for array in arrays if len(arrays[array]) == 1}
        for array, components in arrays.items():
            for at, component in enumerate(components if len(components) > 1 else []):
                spelled |= {f"{array}{mark}{component}".lower(): (array, at) for mark in ("", "_", ".", " ")}
                spelled[f"{array.lower()}[{at}]"] = array, at
        if name.lower() in spelled and len(arrays[spelled[name.lower()][0]]) > 1:
            return {"": spelled[name.lower()]}
        keys = {
            entry: f"{name.lower()}{mark}{entry}"
            for mark in ("", "_")
            for entry in ENTRIES
            if f"{name.lower()}{mark}{entry}" in spelled
        }
        parts = {axis: spelled.get(f"{name.lower()}_{axis}") for axis in "xyz"}
        if not keys and parts["x"] and parts["y"]:  # A vector that is stored as scalars.
            return {axis: part for axis, part in parts.items() if part}
        if len(keys) == 6:
            keys = {entry: keys.get(entry, keys.get(entry[::-1], "")) for entry in USUAL_NAMES[6]}
        return (
            {entry: spelled[key] for entry, key in keys.items()}
            if all(keys.values()) and tensor_layout(list(keys))
            else {}
        )

    def split_tensors(self) -> list[str]:
        """The names of the tensors whose components lie in several arrays."""
        stems = {
            (re.sub(r"_?[xX]{1,2}$", "", name), group) for group, arrays in self.components.items() for name in arrays
        }
        return sorted(
            stem
            for stem, group in stems
            if stem not in self.components[group] and len(self.columns_of(stem, group)) > 3
        )

    def field(
        self, name: str, groups: list[str], component: int | str | None = None, is_reduced: bool = False
    ) -> Field:
        """Its `scalar` is the chosen component, or else the usual one. It `is_reduced` to that if one was chosen."""
        for group in sorted(groups, key=lambda group: name not in self.components[group]):
            if columns := self.columns_of(name, group):
                break
        else:
            known = [array for group in groups for array in self.components[group]] + self.split_tensors()
            raise ValueError(f"there is no array '{name}'.{offer(name, known)}")
        names, layout = list(columns), tensor_layout(list(columns))
        is_vector = [axes_in(one, 1) for one in names] in (USUAL_NAMES[2], USUAL_NAMES[3])
        usual = "magnitude" if not layout else "von_mises" if re.search(r"stress|^sig|^s$", name, re.I) else "norm"
        is_chosen = component not in (None, -1, "")
        scalar = self.chosen(name, names, layout, component) if is_chosen else usual
        return {
            "association": ASSOCIATIONS[group],
            "columns": list(columns.values()),
            "tensor": layout,
            "scalar": scalar,
            "is_reduced": is_reduced or is_chosen,
            "is_vector": is_vector,
            "group": group,
            "names": names,
        }

    @staticmethod
    def chosen(array: str, names: list[str], layout: list[int] | None, component: Any) -> int | str:
        if isinstance(component, int) or re.fullmatch(r"\d+", str(component)) and str(component) not in names:
            if not 0 <= int(component) < len(names):
                raise ValueError(f"'{array}' has {len(names)} components, counted from 0")
            return int(component)
        word = str(component).lower().replace(" ", "_")
        word, lowered = SYNONYMS.get(word, word), [name.lower().replace(" ", "_") for name in names]
        if word in lowered:
            return lowered.index(word)
        if layout and word in ENTRIES:
            return layout[ENTRIES.index(word)]
        if word in (quantities := OF_TENSORS * bool(layout) + ["magnitude"]):
            return word
        raise ValueError(
            f"'{array}' has no component '{component}'.{offer(str(component), names * (len(names) > 1) + quantities)}"
        )
