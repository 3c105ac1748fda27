"""The caveats about what a measurement found in the data."""

from typing import Any

from . import reader_checks, tensors
from .caveats import Caveat, caveat
from .conventions import ESTIMATED_SHEAR, acts_on_fluid
from .source import Source
from .wording import counted

Answer = dict[str, Any]
FEW_CELLS = 10
NOUNS = {0: "particle", 1: "line cell", 2: "surface cell"}


def about_runaway(name: str, sizes: list[float]) -> list[Caveat]:
    if not sizes:
        return []
    usual = f", while most of its values are within {sizes[1]:.3g}" if 0 < sizes[1] and sizes[0] < 1e19 else ""
    cause = "a fill value that is not masked" if sizes[0] >= 1e19 else "a run that has diverged"
    text = f"{name} reaches {sizes[0]:.3g}{usual}, which looks like {cause}."
    return [caveat("runaway", text + " Such values count here; `where` leaves them out.")]


def about_tensor(name: str, field: Answer) -> list[Caveat]:
    text, matters = tensors.describe(name, field)
    return [caveat("tensor_assumed", text)] * matters


def about_covering(source: Source, found: Answer) -> list[Caveat]:
    caveats = []
    if found.get("masked"):
        caveats.append(caveat("masked", f"The {found['masked']} are left out, although ParaView draws them."))
    if found.get("overlaps"):
        text = f"Some cells cover the same space, which then counts twice. {reader_checks.mend_for_overlap(source)}"
        caveats.append(caveat("overlap", text))
    return caveats


def about_cells(counts: Answer) -> list[Caveat]:
    texts = {
        "misordered": (
            "mended_cells",
            "The node order is that of another cell type in {} of the cells, as for a hexahedron in a voxel's order. "
            "They were reordered for this number, but ParaView draws and filters them wrongly.",
        ),
        "overfull": ("mended_cells", "{} of the cells list more nodes than their type has. Only the first ones count."),
        "lacking": ("lacking_blocks", "Blocks that lack an array of this question are left out. They have {} cells."),
        "folded": (
            "folded_cells",
            "Cells are folded over themselves or have a wrong node order ({}), so their sizes are doubtful.",
        ),
    }
    return [caveat(code, text.format(counts[key])) for key, (code, text) in texts.items() if counts.get(key)]


def about_lower_cells(beside: list[list[int]]) -> list[Caveat]:
    """Takes the dimension and the count of the cells that have the array, and are no faces of those measured."""
    cells = " and ".join(counted(count, NOUNS[dimension]) for dimension, count in beside if dimension)
    texts = [f"Beside the measured cells there are {cells}, such as shells or beams. They count only for the extremes."]
    texts *= bool(cells)
    texts += [
        f"{counted(count, NOUNS[0])} with this array are left out; `part` measures them."
        for kind, count in beside
        if not kind
    ]
    return [caveat("left_out", text) for text in texts]


def about_region(counts: Answer) -> list[Caveat]:
    cut, cells = counts["cut_cells"], counts["cells"]
    if not cut or (cells - cut >= FEW_CELLS and cut < 0.75 * cells):
        return []
    text = f"Few cells resolve this region: {cut} of its {cells} are cut"
    return [caveat("few_cells", text + ", so the result rests on interpolation inside them.")]


def about_surface(orientation: Answer, is_force: bool) -> list[Caveat]:
    caveats = []
    if turned := orientation["turned_faces"]:
        text = f"The winding is mixed, so {turned} of the faces had to be turned to agree with the rest."
        caveats.append(caveat("mixed_winding", text))
    if orientation["is_one_sided"]:
        text = "The surface branches, or cannot be wound alike throughout, so its outside is doubtful."
        caveats.append(caveat("unclear_side", text))
    if is_force and orientation["has_net_area"]:
        text = "The surface is open, so the force depends on the level of the pressure."
        caveats.append(caveat("open_surface", text + " Subtract the ambient pressure, if it is absolute."))
    if is_force and orientation["is_nested"]:
        text = "One closed part lies inside another, such as a body in its far field, and both count."
        caveats.append(caveat("several_bodies", text + " Choose the body with `box`."))
    return caveats


def about_force(params: Answer, pressure: str, shear: str, found: Answer, is_openfoam: bool) -> list[Caveat]:
    caveats = []
    if is_openfoam and shear not in ("", ESTIMATED_SHEAR) and not acts_on_fluid(shear):
        text = (
            f"{shear} is taken to act on the wall. OpenFOAM's wallShearStress acts on the fluid, so an array made "
            "from it must be negated."
        )
        caveats.append(caveat("doubtful_shear", text))
    if found.get("is_boundary") and params["box"] is None and not params["where"]:
        text = "This is a volume, so inlets, outlets and the far field count too. Choose the wall with `part` or `box`."
        caveats.append(caveat("several_bodies", text))
    # On OpenFOAM's own patches, a shear of 0 is that of a slip wall.
    if (
        shear
        and not (is_openfoam and found.get("orientation"))
        and not any(found["arrays"][pressure].get("shear_force", [1]))
    ):
        text = f"{shear} is 0 on these faces. Solvers often write it only on the wall's own patch; measure that."
        caveats.append(caveat("doubtful_shear", text))
    return caveats
