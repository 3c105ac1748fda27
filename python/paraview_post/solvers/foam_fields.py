"""The patches of an OpenFOAM mesh, and what its fields' files hold that ParaView's reader drops."""

import pathlib
import re
from typing import Any

import numpy

from ..opening.foam import times_in
from ..opening.paths import names_in
from . import files, foam_dictionary
from .foam_dictionary import entry, matching, quantity_in, words_in

Patch = dict[str, Any]


def processors_of(case: pathlib.Path) -> list[pathlib.Path]:
    numbers = sorted(int(name[9:]) for name in names_in(case) if re.fullmatch(r"processor\d+", name))
    return [case / f"processor{number}" for number in numbers]


def written_times(case: pathlib.Path) -> list[str]:
    return sorted({*times_in(case), *times_in(case / "processor0")}, key=float)


def folders_at(case: pathlib.Path, time: float, is_decomposed: bool) -> list[pathlib.Path]:
    roots = processors_of(case) if is_decomposed else [case]
    names = [name for root in roots[:1] for name in ["0", *times_in(root)] if float(name) == time]
    return [root / name for name in names[:1] for root in roots]


def regions_of(case: pathlib.Path) -> list[str]:
    """The mesh that is no named region is called ""."""
    root = case if any(case.glob("constant/**/polyMesh/boundary*")) else case / "processor0"
    return [
        name
        for name in ["", *names_in(root / "constant")]
        if files.stored(root / "constant" / name / "polyMesh/boundary")
    ]


@files.remembered
def patches_in(boundary: pathlib.Path) -> dict[str, Patch]:
    listed: list[Any] = next((one for one in foam_dictionary.read(boundary).values() if isinstance(one, list)), [])
    return {
        str(name): {
            "type": one.get("type"),
            "groups": words_in(one.get("inGroups")),
            "faces": int(one.get("nFaces") or 0),
        }
        for name, one in zip(listed[::2], listed[1::2])
        if isinstance(one, dict) and not str(one.get("type")).startswith("processor")
    }


def patches_of(root: pathlib.Path, region: str) -> dict[str, Patch]:
    found = [files.stored(one / "constant" / region / "polyMesh/boundary") for one in (root, root / "processor0")]
    return next((patches_in(path) for path in found if path), {})


def cell_count(case: pathlib.Path, region: str) -> int | None:
    for roots in ([case], processors_of(case)):
        owners = [files.stored(root / "constant" / region / "polyMesh/owner") for root in roots]
        counts = [re.search(r"nCells:\s*(\d+)", files.head(owner)) for owner in owners if owner]
        if counts and all(counts):
            return sum(int(count[1]) for count in counts if count)
    return None


@files.remembered
def boundary_field(path: pathlib.Path) -> dict[str, Any]:
    return dict(foam_dictionary.read(path).get("boundaryField") or {})


@files.remembered
def header_of(path: pathlib.Path) -> dict[str, Any]:
    """A field's dimensions, and whether it is 0 in all cells. A file that is no field has neither."""
    text = files.head(path)
    found = re.search(r"^\s*dimensions\s*\[([-+\d.\s]+)\]", text, re.MULTILINE)
    is_zero = bool(re.search(r"internalField\s+uniform\s+[(0\s)]+;", text))
    return {"dimensions": ([*map(float, found[1].split()), 0, 0])[:7], "is_zero": is_zero} if found else {}


def fields_in(folder: pathlib.Path) -> dict[str, pathlib.Path]:
    paths = [folder / name for name in names_in(folder) if not name.endswith((".orig", "~"))]
    return {path.name.removesuffix(".gz"): path for path in paths if path.is_file()}


def patches_with_values(path: pathlib.Path) -> list[str]:
    values = {name: quantity_in(entry(one, "value")) for name, one in boundary_field(path).items()}
    return [name for name, some in values.items() if some is not None and numpy.any(some)]


def face_values(case: pathlib.Path, time: float, is_decomposed: bool, field: str, part: str) -> Any:
    """Those of a scalar field on a patch, in the order of the reader's faces. None if they were not written."""
    region, _, patch = part.rpartition("/")
    pieces = []
    for folder in folders_at(case, time, is_decomposed):
        path = files.stored(folder / region / field)
        count = patches_of(folder.parent, region).get(patch, {}).get("faces", 0)
        values = quantity_in(entry(matching(boundary_field(path), patch), "value")) if path else None
        if count and (values is None or numpy.size(values) not in (1, count) or numpy.ndim(values) > 1):
            return None
        pieces.append(numpy.broadcast_to(values if count else 0, count).astype(float))
    return numpy.concatenate(pieces) if pieces else None


def is_complete(path: pathlib.Path) -> bool:
    """A compressed file that is cut short is refused by the reader."""
    end = "}" if path.suffix == ".gz" else files.tail(path, 200).rstrip()
    return end.endswith(("}", "*** //", ";"))


def why_unfinished(case: pathlib.Path, regions: list[str]) -> str:
    """Why the last time seems to be still being written, or ""."""
    times = written_times(case)
    roots = [case] if times and (case / times[-1]).is_dir() else processors_of(case)
    for root, region in ((root, region) for root in roots for region in regions if times):
        last, solved = fields_in(root / times[-1] / region), set(fields_in(root / "0" / region))
        earlier = [time for time in times_in(root) if time != times[-1]]
        expected = solved & (set(fields_in(root / earlier[-1] / region)) if earlier else {"U"} if not last else set())
        if lacking := sorted(expected - set(last)):
            return f"{(root / times[-1] / region).relative_to(case)} lacks {', '.join(lacking)}"
        if cut := [path for name, path in last.items() if name in solved and not is_complete(path)]:
            return f"{cut[0].relative_to(case)} is cut short"
    return ""
