"""What the files of some solvers need before they are read, and what their readers do not pass on."""

import collections
import re
import struct

from ..caveats import caveat
from ..errors import DataError
from . import netcdf_file
from .plan import Facts, Head, Plan

ALL_LEVELS = 99
GRID_EXTENSIONS = (".xyz", ".x", ".g", ".grd")


def prepare_amr(plan: Plan, head: Head) -> None:
    plan.properties |= {"Level": ALL_LEVELS, "DefaultNumberOfLevels": 0}
    plan.lists_to_fill += ["CellArrayStatus", "PointArrayStatus"]


def is_amrex_folder(head: Head) -> bool:
    return Head.of(head.path / "Header").start.startswith((b"HyperCLaw", b"NavierStokes"))


def describe_amrex(heads: list[Head]) -> Facts:
    """The coordinate system follows the names of the fields, seven lines on the domain, and a line for each level."""
    lines = Head.of(heads[0].path / "Header").text.split("\n")
    fields = int(lines[1])
    system = int(lines[fields + 11 + int(lines[fields + 4])])
    if system == 2:
        return {
            "caveats": [caveat("geometry_assumed", "Its coordinates are spherical, and are measured as Cartesian.")]
        }
    return {"axis": "y"} if system == 1 else {}


def prepare_cgns(plan: Plan, head: Head) -> None:
    plan.lists_to_fill += ["PointArrayStatus", "CellArrayStatus"]


def is_plot3d(head: Head) -> bool:
    has_grid = any(head.path.with_suffix(extension).is_file() for extension in GRID_EXTENSIONS) if head.start else False
    return has_grid and head.has_extension(" ".join(GRID_EXTENSIONS) + " .q") and head.path.with_suffix(".q").is_file()


def prepare_plot3d(plan: Plan, head: Head) -> None:
    if is_plot3d(head):
        grid = next(path for path in map(head.path.with_suffix, GRID_EXTENSIONS) if path.is_file())
        plan.files, plan.properties["QFileName"] = [str(grid)], [str(head.path.with_suffix(".q"))]
        if (functions := head.path.with_suffix(".f")).is_file():
            plan.properties["FunctionFileName"] = str(functions)


def describe_d3plot(heads: list[Head]) -> Facts:
    """The 16th word of the header is the dimension, the 28th a solid's count of values, and the 35th its extra ones."""
    for word in ("<i", ">i", "<q", ">q"):
        if len(heads[0].start) >= 64 * struct.calcsize(word):
            words = struct.unpack_from(f"{word[0]}64{word[1]}", heads[0].start)
            if 2 <= words[15] <= 7 and words[27] >= 8 * (7 + words[34]):
                fault = "has results at eight points of each solid, which ParaView's reader misreads"
                return {"misreading": f"it {fault}. Have LS-DYNA write them with NINTSLD = 1"}
    return {}


def geometry_of_exodus(records: str, axes: list[str]) -> Facts:
    """MOOSE keeps its input among the records, and other programs name the coordinates r and z."""
    if re.search(r"^\s*coord_type\s*=\s*['\"]?RZ", records, re.MULTILINE | re.IGNORECASE):
        chosen = re.search(r"^\s*rz_coord_axis\s*=\s*['\"]?([XY])", records, re.MULTILINE | re.IGNORECASE)
        return {"axis": chosen[1].lower() if chosen else "y", "solver": "MOOSE"}
    return {"axis": "xy"[axes.index("z")]} if sorted(axes) == ["r", "z"] else {}


def describe_exodus(heads: list[Head]) -> Facts:
    """The readers group stress_xx and its like into one array, and drop the names that tell their order."""
    components: dict[str, list[str]] = collections.defaultdict(list)
    try:
        with netcdf_file.opened(heads[0].path) as file:
            names = [name for kind in ("nod", "elem") for name in file.texts(f"name_{kind}_var")]
            records, axes = "\n".join(file.texts("info_records")), [name.lower() for name in file.texts("coor_names")]
    except DataError:  # IOSS also reads other formats, and a case whose files are only its pieces.
        return {}
    for match in filter(None, (re.fullmatch(r"(.+?)_?([xyz]{2})", name.lower()) for name in names)):
        if match[2] not in components[match[1]]:
            components[match[1]].append(match[2])
    return {"components": components} | geometry_of_exodus(records, axes)
