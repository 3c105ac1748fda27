"""Finds the numbers that a name means: an array, one of its components, or a quantity of a tensor.

The result is a field, as `analysis.fields` describes it.
"""

import re
from typing import Any

from . import reader_checks, tensors
from .errors import DataError, require
from .source import Source, arrays_in, is_on
from .tensors import ENTRIES, axes_in
from .wording import offer

Field = dict[str, Any]
ASSOCIATIONS = {"points": 0, "cells": 1, "rows": 6}
USUAL_NAMES = {2: ["x", "y"], 3: ["x", "y", "z"]} | tensors.USUAL_ORDERS
OF_TENSORS = ["von_mises", "max_principal", "mid_principal", "min_principal", "norm"]
SYNONYMS = {"mises": "von_mises", "vonmises": "von_mises", "mag": "magnitude"}
SYNONYMS |= {f"principal_{end}": f"{end}_principal" for end in ("max", "mid", "min")}
SYNONYMS |= {f"principal_{rank}": f"{end}_principal" for rank, end in enumerate(("max", "mid", "min"), 1)}
# These put a tensor's components into ParaView's order, whatever the file's is.
ORDERING_READERS = ("OpenFOAMReader", "LSDynaReader", "ensight")


def groups_for(association: str | None, choices: list[str]) -> list[str]:
    if association in (None, "any"):
        return choices
    require(association in choices, f"'association' must be {' or '.join(choices)}, not {association!r}")
    return [str(association)]


class Arrays:
    """Those that a source has now. `order` and `kind` say how to take its tensors."""

    def __init__(self, source: Source, order: str | list[str] | None = None, kind: str | None = None) -> None:
        require(kind in (None, *tensors.KINDS), f"'tensor' must be {', '.join(tensors.KINDS)}, not {kind!r}")
        self.source, self.order, self.kind = source, tensors.order_in(order) if order else [], kind
        self.has_own_names: set[str] = set()
        self.has_assumed_order: set[str] = set()
        information = source.information
        self.is_flat = information.GetBounds()[4] == information.GetBounds()[5]
        # The names of the components, by association and array.
        self.components = {
            group: {array.GetName(): self.names_of(array) for array in arrays_in(information, association)}
            for group, association in ASSOCIATIONS.items()
        }

    def names_of(self, array: Any) -> list[str]:
        name, count = array.GetName(), array.GetNumberOfComponents()
        numbers, usual = [str(at) for at in range(count)], USUAL_NAMES.get(count, [])
        names = [str(array.GetComponentName(at)) for at in range(count)]
        if count == len(self.order):
            return self.order
        if count == len(in_file := self.source.facts.get("components", {}).get(name.lower().rstrip("_"), [])):
            return list(in_file)
        # ParaView makes up the usual names, and its CGNS reader gives a 2D vector a third component called dummy.
        if count > 1 and names != numbers and names[2:] != ["dummy"] and [one.lower() for one in names] != usual:
            self.has_own_names.add(name)
            return names
        order = tensors.USUAL_ORDERS.get(count) or (tensors.plane_order(array) if self.is_flat else [])
        if self.kind and not order:
            order = tensors.PLANE_ORDERS.get(count, [])
        if order and self.source.reader.GetXMLName() not in ORDERING_READERS:
            self.has_assumed_order.add(name)
        return order or usual or numbers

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
        keys = ((entry, f"{name.lower()}{mark}{entry}") for mark in ("", "_") for entry in ENTRIES)
        entries = {entry: spelled[key] for entry, key in keys if key in spelled}
        if in_file := self.source.facts.get("components", {}).get(name.lower()):  # A reader pads a vector with zeros.
            entries = {entry: column for entry, column in entries.items() if entry in in_file}
        if len(entries) == 6:
            entries = {one: column for one in USUAL_NAMES[6] if (column := entries.get(one) or entries.get(one[::-1]))}
        parts = {axis: spelled.get(f"{name.lower()}_{axis}") for axis in "xyz"}
        if not entries and parts["x"] and parts["y"]:  # A vector that is stored as scalars.
            return {axis: part for axis, part in parts.items() if part}
        return entries if tensors.layout_of(list(entries)) else {}

    def split_tensors(self) -> list[str]:
        """The names of the tensors whose components lie in several arrays."""
        stems = {
            (re.sub(r"_?[xX]{1,2}$", "", name), group) for group, names in self.components.items() for name in names
        }
        split = ((stem, self.columns_of(stem, group)) for stem, group in stems if stem not in self.components[group])
        return sorted({stem for stem, columns in split if tensors.layout_of(list(columns))})

    def group_of(self, name: str, groups: list[str]) -> str:
        """Where an array is on both points and cells, that of the mesh comes before that of parcels beside it."""
        having = [group for group in groups if name in self.components[group]]
        if having[:2] == ["points", "cells"] and self.source.information.IsCompositeDataSet():
            on_points, on_cells = self.source.ask("dimensions_with", name=name)
            return "cells" if on_cells > on_points else "points"
        if group := next(iter(having or [group for group in groups if self.columns_of(name, group)]), None):
            return group
        for loader, names in reader_checks.unloaded_entries(self.source.reader).items():
            require(name not in names, f"the array '{name}' is not loaded; add it to the reader's {loader}")
        for other in self.components:
            require(name not in self.components[other], f"the array '{name}' is only on the {other}")
        known = [array for group in groups for array in self.components[group]] + self.split_tensors()
        raise DataError(f"there is no array '{name}'.{offer(name, known)}")

    def is_interpolated(self, name: str) -> bool:
        """foamToVTK and older OpenFOAM readers add each field to the points too, where a flux is 8% off."""
        is_added = is_on(self.source.reader, "CreateCellToPoint") or self.source.case.get("is_converted")
        return bool(is_added) and name in self.components["cells"]

    def measured(
        self, name: str, groups: list[str], component: int | str | None = None, is_reduced: bool = False
    ) -> Field:
        """The field with the solver's own values, where there is a choice."""
        own = ["cells"] if "cells" in groups and self.is_interpolated(name) else groups
        return self.field(name, own, component, is_reduced)

    def field(
        self, name: str, groups: list[str], component: int | str | None = None, is_reduced: bool = False
    ) -> Field:
        """Its `scalar` is the chosen component, or else the usual one. It `is_reduced` to that if one was chosen."""
        group = self.group_of(name, groups)
        columns = self.columns_of(name, group)
        names, layout = list(columns), tensors.layout_of(list(columns))
        kind = (self.kind or tensors.kind_of(name, names)) if layout else ""
        usual = "magnitude" if not layout else "von_mises" if kind == "stress" else "norm"
        is_chosen = component not in (None, -1, "")
        return {
            "association": ASSOCIATIONS[group],
            "columns": list(columns.values()),
            "tensor": layout,
            "kind": kind,
            "scalar": self.chosen(name, names, layout, component) if is_chosen else usual,
            "is_reduced": is_reduced or is_chosen,
            "is_vector": not layout and [axes_in(one, 1) for one in names] in (USUAL_NAMES[2], USUAL_NAMES[3]),
            "group": group,
            "names": names,
            "is_order_assumed": name in self.has_assumed_order,
            "is_kind_assumed": not self.kind,
        }

    @staticmethod
    def chosen(array: str, names: list[str], layout: list[int] | None, component: Any) -> int | str:
        if isinstance(component, int) or re.fullmatch(r"\d+", str(component)) and str(component) not in names:
            require(0 <= int(component) < len(names), f"'{array}' has {len(names)} components, counted from 0")
            return int(component)
        word = str(component).lower().replace(" ", "_")
        word, lowered = SYNONYMS.get(word, word), [name.lower().replace(" ", "_") for name in names]
        if word in lowered:
            return lowered.index(word)
        if layout and word in ENTRIES and layout[ENTRIES.index(word)] != tensors.ZERO:
            return layout[ENTRIES.index(word)]
        if word in (axes := [axes_in(name, 1) for name in names]) and not layout:
            return axes.index(word)
        if word in (quantities := OF_TENSORS * bool(layout) + ["magnitude"]):
            return word
        choices = offer(str(component), names * (len(names) > 1) + quantities)
        as_tensor = " To take it as a tensor, pass `order`." * (word in OF_TENSORS and len(names) > 2)
        raise DataError(f"'{array}' has no component '{component}'.{choices}{as_tensor}")
