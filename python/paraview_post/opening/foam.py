"""Opening an OpenFOAM case."""

import pathlib

from ..caveats import caveat
from ..wording import listed
from .paths import names_in
from .plan import Facts, Head, Plan
from .tables.cells import PLAIN_NUMBER


def case_of(path: pathlib.Path) -> pathlib.Path | None:
    """The folder of the case that a file stands for."""
    if path.name == "controlDict":
        return path.parent.parent
    return path.parent if path.name == "constant" or path.suffix.lower() == ".foam" else None


def entry_of(folder: pathlib.Path) -> pathlib.Path | None:
    """The reader only needs the name of something in the case's folder."""
    if (folder / "system/controlDict").is_file():
        return folder / "system/controlDict"
    return folder / "constant" if (folder / "constant/polyMesh").is_dir() else None


def times_in(folder: pathlib.Path) -> list[str]:
    """The names of the time folders after the start, in the order of their numbers."""
    return sorted((name for name in names_in(folder) if PLAIN_NUMBER.fullmatch(name) and float(name)), key=float)


def hidden_fields(case: pathlib.Path) -> list[str]:
    """The reader takes any field whose name ends in _0 for the old time level of another, and hides it."""
    folder = case if times_in(case) else case / "processor0"
    names = {name.removesuffix(".gz") for time in times_in(folder)[-1:] for name in names_in(folder / time)}
    return sorted(name for name in names if name.endswith("_0") and name[:-2] not in names)


def prepare(plan: Plan, head: Head) -> None:
    case = case_of(head.path) or head.path.parent
    whole, decomposed = times_in(case), times_in(case / "processor0")
    if "CaseType" not in plan.given and (only_decomposed := [time for time in decomposed if time not in whole]):
        plan.properties["CaseType"] = "Decomposed Case"
        left_out = listed(time for time in whole if time not in decomposed)
        plan.note(
            f"The case is read from its processor folders, which alone have the times {listed(only_decomposed)}."
            + f' That leaves out {left_out}, which the properties {{"CaseType": "Reconstructed Case"}} give.'
            * bool(left_out)
        )
    # Older readers split polyhedra into other cells by default, which blurs their faces.
    plan.properties["Decomposepolyhedra"] = 0
    if hidden_fields(case):
        plan.properties["Ignorerestartfiles"] = 0
    if len(whole) > 1 and names_in(case / whole[0]) == ["polyMesh"]:
        plan.note(f"The time {whole[0]} has only a mesh. The last has: {listed(names_in(case / whole[-1]), 20)}.")


def describe(heads: list[Head]) -> Facts:
    case = case_of(heads[0].path) or heads[0].path.parent
    whole, caveats = times_in(case), []
    for name in (name for name in names_in(case) if name.startswith("processors")):
        if times := [time for time in times_in(case / name) if time not in whole]:
            text = f"The results for the times {listed(times)} are collated in {name}, which ParaView cannot read."
            caveats.append(caveat("times_left_out", text + " They must be reconstructed first, with reconstructPar."))
    start = case / "0"
    templates = sorted(path.name for path in start.glob("*.orig") if path.with_suffix("").exists())
    return {"caveats": caveats, "hidden": hidden_fields(case), "has_start": start.is_dir(), "templates": templates}
