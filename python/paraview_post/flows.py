"""Flows through OpenFOAM's patches, from the solver's own fluxes in `phi`, which ParaView does not read."""

from typing import Any

from . import places, reader_checks, units
from .question import Question
from .source import is_on
from .where_data_is import consult, is_all_here

Answer = dict[str, Any]


class Flows:
    """Replaces what was found from the velocity, whose flow through a face is not quite the one that is conserved."""

    def __init__(self, question: Question) -> None:
        self.question, self.source, self.place = question, question.source, question.part
        self.dimensions = tuple(self.source.case.get("dimensions", {}).get("phi", ()))
        self.is_decomposed = not is_on(self.source.reader, "CaseType")
        self.was_used = False

    def applies(self) -> bool:
        params = self.question.params
        is_cut = any(params[key] is not None for key in ("point", "line", "plane", "box", "where")) or params["force"]
        is_known = self.dimensions in (units.MASS_FLOW, units.VOLUME_FLOW) and reader_checks.is_from_openfoam(
            self.source
        )
        return is_known and self.place.is_whole and not is_cut

    def phi_on(self, patches: list[str]) -> Any:
        where = {
            "folder": self.source.case["folder"],
            "time": self.source.present(),
            "is_decomposed": self.is_decomposed,
        }
        found = consult("face_values", field="phi", parts=patches, **where)
        self.was_used |= bool(found)
        return found

    def values_on(self, patch: str, field: Answer) -> Any:
        earlier, self.source.blocks = self.source.blocks, [patch]
        try:
            return self.source.ask("values", field=field | {"is_reduced_last": False})
        finally:
            self.source.blocks = earlier

    def carried(self, phi: Answer, field: Answer) -> Any:
        """The sum of a field times the flux. None if its values cannot be paired with the faces."""
        if field["group"] != "cells" or (self.is_decomposed and not is_all_here()):
            return None
        pairs = [(flux, self.values_on(patch, field)) for patch, flux in phi.items() if len(flux)]
        return sum(flux @ values for flux, values in pairs) if all(len(a) == len(b) for a, b in pairs) else None

    def of_patches(self, name: str, field: Answer) -> Answer:
        weight, is_mass = self.question.fields.get("#weight"), self.dimensions == units.MASS_FLOW
        is_by_flux = self.question.is_weighted_by_flux
        if not (is_by_flux or name == "U" and not field["is_reduced"]) or not (phi := self.phi_on(self.place.patches)):
            return {}
        total = float(sum(flux.sum() for flux in phi.values()))
        if weight and is_by_flux:
            weight["dimensions"] = units.product(self.dimensions, [0, -2])
            carried = self.carried(phi, field)
            return (
                {}
                if carried is None or not total
                else {"integral": carried.tolist(), "mean": (carried / total).tolist()}
            )
        if is_mass:
            return {"mass_flow": total} | ({"flux": total} if self.question.params["weight"] == "rho" else {})
        carried = self.carried(phi, weight) if weight else total
        return {} if carried is None else {"flux": float(carried)}

    def of_volume(self) -> Answer:
        open_ones = self.place.patches_around(but=(*places.WALLS, *places.CONSTRAINTS, "overset"))
        if not (phi := open_ones and self.phi_on(open_ones)):
            return {}
        flows = {patch: float(flux.sum()) for patch, flux in phi.items()}
        net, inflow = sum(flows.values()), -float(sum(flux[flux < 0].sum() for flux in phi.values()))
        key = "mass_flow" if self.dimensions == units.MASS_FLOW else "flux"
        return {"flows": flows, key: net} | ({"imbalance": net / inflow} if inflow else {})

    def improve(self, arrays: dict[str, Answer], sector: float) -> None:
        for name, result in arrays.items() if self.applies() else ():
            field = self.question.fields[name]
            if self.place.patches and not self.place.volumes:
                found = self.of_patches(name, field)
            else:
                found = (
                    self.of_volume()
                    if name == "U" and not field["is_reduced"] and "#weight" not in self.question.fields
                    else {}
                )
            result |= {
                key: value if key in ("mean", "imbalance") else scaled(value, 360 / (sector or 360))
                for key, value in found.items()
            }


def scaled(value: Any, factor: float) -> Any:
    if isinstance(value, dict):
        return {key: part * factor for key, part in value.items()}
    return [part * factor for part in value] if isinstance(value, list) else value * factor
