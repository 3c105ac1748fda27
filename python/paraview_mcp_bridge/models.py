"""Outlines the models in which results were measured. That waits until ParaView is idle, since it takes a while."""

import os
import uuid
from typing import Any

from paraview import servermanager
from paraview_post import parts
from paraview_post.evidence import Evidence, packed
from paraview_post.source import Source, files_of
from paraview_post.where_data_is import are_files_here

MOST_MODELS = 16
# What comes out of these filters no longer lies where their input does.
MOVING = ("Transform", "Warp", "Reflect", "AxisAligned", "Rotational", "AngularPeriodic", "Programmable", "TableTo")
OBLIQUE = [0.8, 0.6, 0.0], [-0.3, 0.4, 0.866], [-0.52, 0.693, -0.5]  # Rightwards, upwards and the sight.

_process = uuid.uuid4().hex
_waiting: dict[str, tuple[Any, list[str]]] = {}  # By its name, each model's proxy and files.


def note_model(evidence: Evidence, source: Source) -> None:
    """Names the model that a measurement lies in, and keeps it for `outlines`."""
    model = next((one for one in source.upstream() if one.GetXMLName().startswith(MOVING)), source.reader)
    files = files_of(source.reader)
    shape = model.GetDataInformation().GetBounds() if model is not source.reader or not files else ""
    evidence.model = f"{_process} {model.GetGlobalID()} {files[:1]} {shape}"
    if len(_waiting) < MOST_MODELS:
        _waiting[evidence.model] = model, files


def outline_of(model: Source) -> dict[str, Any]:
    """A flat model and a 2D slab are seen face on."""
    offers = parts.offers_of(model.reader) if model.in_scene is model.reader else {}
    if offers and not next(iter(offers.values())).is_loaded:
        parts.load(model, list(offers.values())[:1])
    model.go_to(model.now)
    bounds = model.information.GetBounds()
    sizes = [high - low for low, high in zip(bounds[::2], bounds[1::2])]
    is_slab = "empty" in model.case.get("parts", {}).values()
    thin = [axis for axis in (2, 1, 0) if is_slab or sizes[axis] < 0.2 * sorted(sizes)[1]]
    flat = [axis for axis in thin if model.ask("is_one_layer", axis=axis)]
    axes = [[float(axis == other) for other in range(3)] for axis in range(3)]
    right, up, sight = (*(axes[axis] for axis in range(3) if axis != flat[0]), axes[flat[0]]) if flat else OBLIQUE
    return {"right": right, "up": up, "bounds": bounds, "lines": packed(model.ask("outline", sight=sight))}


def outlines(names: list[str]) -> dict[str, Any]:
    """Gives those that can still be had, and lets go of all models."""
    models = {name: (Source((proxy, 0)), files) for name, (proxy, files) in _waiting.items() if name in names}
    _waiting.clear()
    return {
        name: outline_of(model)
        for name, (model, files) in models.items()
        if files == files_of(model.reader) and (not are_files_here() or all(map(os.path.exists, files)))
    }


servermanager.vtkProcessModule.GetProcessModule().AddObserver("ConnectionClosedEvent", lambda *_: _waiting.clear(), 1.0)
