"""Says how an answer was computed, and what was assumed."""

from typing import Any

from . import tensors
from .question import Question
from .source import Source

Answer = dict[str, Any]


def of_components(question: Question, is_integral: bool) -> list[str]:
    """The mean of a magnitude is not the magnitude of the mean, and the same holds for interpolation."""
    field = question.fields[question.names[0]] if question.is_single else None
    if not field or len(field["columns"]) == 1:
        return []
    assumed, is_a_caveat = tensors.describe(question.names[0], field)
    texts = [assumed] * (bool(assumed) and not is_a_caveat)
    if isinstance(kind := field["scalar"], int):
        return texts
    if field["is_reduced"]:
        is_taken_first = field["group"] == "points" and not field["is_reduced_last"]
        return texts + [f"The {kind} is taken at the mesh's points, and then interpolated."] * is_taken_first
    return texts + [f"mean and integral are by component; component='{kind}' gives those of the {kind}."] * is_integral


def of_place(question: Question, found: Answer) -> str:
    kinds = " and ".join(dict.fromkeys(question.fields[name]["group"][:-1] for name in question.names))
    if found.get("measure") == "count":
        return "Particles or nodes, each counted once."
    if counts := found.get("counts"):
        cut = f", {counts['cut_cells']} of them cut" * (counts["cut_cells"] > 0 and not question.place["plane"])
        return f"{kinds.capitalize()} data in {counts['cells']} cells{cut}."
    where = "at 2001 places along the line" if question.place["line"] else "at the point"
    if question.part.is_between_cells:
        return f"Interpolated {where} between the cells' centers and the boundary's values, as by OpenFOAM's cellPoint."
    steps = (
        " On a face between two cells, it has the value of either. For values that are interpolated, measure "
        "CellDatatoPointData(source)."
    )
    return f"{kinds.capitalize()} data {where}.{steps * ('cell' in kinds)}"


def of_geometry(question: Question, found: Answer) -> list[str]:
    if question.source.is_geographic():
        sizes = "Places are in degrees. Sizes are in metres on a sphere of 6371 km, times the levels' own unit."
        along = "Its length, its distances and the integral along it are in degrees."
        return [sizes] if "counts" in found else [along] * bool(question.place["line"])
    if "sector" in found:
        shape = f"This sector of {found['sector']:.4g}°" if found["sector"] else "This flat data"
        return [f"{shape} stands for the whole body of revolution about {question.axis}."]
    bounds = question.source.reader.GetDataInformation().GetBounds() if found.get("is_flat") else [0, 1]
    is_2d_model = any(low == high for low, high in zip(bounds[::2], bounds[1::2]))
    return ["The data is flat, and taken as planar, for a unit of depth; `axis` revolves it."] * is_2d_model


def of_fluid(found: Answer, is_by_openfoam: bool) -> str:
    if found.get("is_boundary"):
        return "This is the force on all outer faces of the mesh, which is taken to be the fluid."
    orientation = found["orientation"]
    state = "The surface is " + ("open" if orientation["is_open"] else "closed")
    if is_by_openfoam:
        return f"{state}. The fluid is on the side of OpenFOAM's cells."
    if orientation["is_by_winding"]:
        side = "where its normals point, as mean_normal shows"
        return f"{state}. The fluid is taken to be {side}; else reverse the pressure force."
    side = "on its convex side" if orientation["open_parts"] else "outside it"
    return f"{state}. The fluid is taken to be {side}; for a duct or a tank, reverse the pressure force."


def describe(question: Question, found: Answer, other: Source | None) -> list[str]:
    counts, params = found.get("counts"), question.params
    texts = [of_place(question, found), *of_components(question, bool(counts)), *of_geometry(question, found)]
    if counts and counts["curved"]:
        texts.append("Higher-order cells are integrated as such; their extremes and cuts are taken on a finer lattice.")
    if found.get("has_faces"):
        texts.append("The extremes include the boundary's values.")
    if other:
        texts.append(f"{other.name} is interpolated onto this mesh, and subtracted.")
        texts += ["`where` tests the difference."] * any(f"#where {name}" in question.fields for name in question.names)
    if params["force"]:
        texts += [
            of_fluid(found, question.settings["winding"] != 0),
            f"The moment is about {question.settings['about']}.",
        ]
        texts += ["It is for a unit of depth."] * (found["measure"] == "length")
        estimated = "No shear was saved for the wall, so it is estimated from its viscosity and the first cells."
        texts += [estimated] * bool(question.settings["viscosity"])
    elif "orientation" in found:
        is_open = found["orientation"]["open_parts"] and not (question.part.patches and question.part.is_whole)
        texts.append("The surface is open, so the flux is along its winding." if is_open else "The flux is outwards.")
    return texts + question.part.basis + question.conventions.basis
