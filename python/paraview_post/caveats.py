"""The hints that say when a number is doubtful, because of how its data was read or of what was found in it."""

import collections
import os
import pathlib
from typing import Any
from xml.etree import ElementTree

from .source import Source, strings_in
from .where_data_is import is_all_here

Answer = dict[str, Any]
FEW_CELLS = 10


def is_on(proxy: Any, name: str) -> bool:
    return bool(proxy.GetProperty(name) and proxy.GetProperty(name).GetElement(0))


def is_from_openfoam(source: Source) -> bool:
    return any(proxy.GetXMLName() == "OpenFOAMReader" for proxy in source.upstream())


def repeated_times(path: str) -> list[float]:
    entries = ElementTree.parse(path).iter("DataSet")
    keys = ((float(one.get("timestep", "nan")), tuple(map(one.get, ("part", "group", "name")))) for one in entries)
    return sorted({time for (time, _), count in collections.Counter(keys).items() if count > 1})


def loaded_regions(reader: Any) -> list[str]:
    pairs = strings_in(reader, "MeshRegions")
    return [name for name, state in zip(pairs[::2], pairs[1::2]) if state == "1"]


def about_foam_case(reader: Source) -> list[str]:
    hints, found = [], f"FindSource({reader.name!r})"
    loaded = loaded_regions(reader.proxy)
    if "internalMesh" in loaded and (regions := [name for name in loaded if name.endswith("/internalMesh")]):
        hints.append(
            "The mesh is loaded twice, whole and by region, so sizes count double. "
            f"Mend: `{found}.MeshRegions = {regions}`"
        )
    file = pathlib.Path(strings_in(reader.proxy, "FileName")[0])
    start = (file.parent.parent if file.name == "controlDict" else file.parent) / "0"
    if is_on(reader.proxy, "SkipZeroTime") or not is_all_here() or not start.is_dir():
        return hints
    if 0 not in reader.times():
        hints.append(f"The time 0 is missing until the case is read again. Mend: `ReloadFiles({found})`")
    elif templates := sorted(path.name for path in start.glob("*.orig") if path.with_suffix("").exists()):
        hints.append(
            f"At the time 0, ParaView may read {', '.join(templates)} in place of the field that the solver started "
            "from. Use a later time, or a copy of the case without such files."
        )
    return hints


def about_reading(source: Source) -> list[str]:
    *_, reader = source.upstream()
    hints = []
    arrays = reader.GetDataInformation().GetPointDataInformation()
    moves = (
        array
        for array in map(arrays.GetArrayInformation, range(arrays.GetNumberOfArrays()))
        if array.GetNumberOfComponents() > 1
    )
    moving = [
        array.GetName()
        for array in moves
        if array.GetName().lower().startswith("dis") and array.GetComponentRange(-1)[1] > 0
    ]
    if is_on(reader, "ApplyDisplacements") and moving:
        hints.append(
            f"The mesh is displaced: its reader has already added {moving[0]} to the points, so places and sizes are "
            "those of the deformed part. For the undeformed one, set the reader's ApplyDisplacements = 0."
        )
    if (
        reader.GetXMLName() == "netCDFReader"
        and is_on(reader, "SphericalCoordinates")
        and reader.GetDataInformation().DataSetTypeIsA("vtkPointSet")
    ):
        hints.append(
            "The reader has put this grid on a sphere, with any levels as radii, so places are not degrees, and sizes "
            "are those of flat facets. SphericalCoordinates = 0 gives longitude and latitude."
        )
    if reader.GetXMLName() == "OpenFOAMReader":
        hints += about_foam_case(Source((reader, 0)))
    for path in strings_in(reader, "FileName") if reader.GetXMLName() == "PVDReader" and is_all_here() else ():
        if os.path.exists(path) and (times := repeated_times(path)):
            hints.append(
                f"{os.path.basename(path)} lists the time {', '.join(f'{time:g}' for time in times[:5])} twice, as "
                "after a "
                "restart. ParaView reads the first entry, which is likely of the abandoned run; delete that line."
            )
    return hints


def about_runaway(name: str, sizes: list[float]) -> list[str]:
    if not sizes:
        return []
    usual = f", while most of its values are within {sizes[1]:.3g}" if 0 < sizes[1] and sizes[0] < 1e19 else ""
    cause = "a fill value that is not masked" if sizes[0] >= 1e19 else "a run that has diverged"
    return [
        f"{name} reaches {sizes[0]:.3g}{usual}, which looks like {cause}. Such values count here; `where` leaves them "
        "out."
    ]


def about_cells(counts: Answer) -> list[str]:
    hints = []
    if counts.get("misordered"):
        hints.append(
            f"The node order is that of another cell type in {counts['misordered']} of the cells, as for a hexahedron "
            "in a "
            "voxel's order. They were reordered for this number, but ParaView draws and filters them wrongly."
        )
    if counts.get("lacking"):
        hints.append(f"Blocks that lack an array of this question are left out. They have {counts['lacking']} cells.")
    if counts.get("folded"):
        hints.append(
            f"Cells are folded over themselves or have a wrong node order ({counts['folded']}), so their sizes are "
            "doubtful."
        )
    return hints


def about_region(counts: Answer) -> list[str]:
    if (
        not counts["cut_cells"]
        or counts["cells"] - counts["cut_cells"] >= FEW_CELLS
        and counts["cut_cells"] < 0.75 * counts["cells"]
    ):
        return []
    return [
        f"Few cells resolve this region: {counts['cut_cells']} of its {counts['cells']} are cut, so the result rests "
        "on interpolation inside them."
    ]


def about_surface(orientation: Answer, is_force: bool) -> list[str]:
    hints = []
    if orientation["turned_faces"]:
        hints.append(
            f"The winding is mixed, so {orientation['turned_faces']} of the faces had to be turned to agree with the "
            "rest."
        )
    if orientation["is_one_sided"]:
        hints.append("The surface branches, or cannot be wound alike throughout, so its outside is doubtful.")
    if is_force and orientation["has_net_area"]:
        hints.append(
            "The surface is open, so the force depends on the level of the pressure. Subtract the ambient pressure, "
            "if it is absolute."
        )
    if is_force and orientation["is_nested"]:
        hints.append(
            "One closed part lies inside another, such as a body in its far field, and both count. Choose the body "
            "with `box`."
        )
    return hints


def about_force(params: Answer, pressure: str, found: Answer, is_openfoam: bool) -> list[str]:
    hints, shear = [], params["shear"]
    if is_openfoam and pressure in ("p", "p_rgh", "pMean") and not params["weight"]:
        hints.append(
            "An incompressible OpenFOAM solver writes p divided by the density. Then multiply the force by the density."
        )
    if is_openfoam and shear and not shear.startswith("wallShearStress"):
        hints.append(
            f"{shear} is taken to act on the wall. OpenFOAM's wallShearStress acts on the fluid, so an array made "
            "from it must be negated."
        )
    if found.get("is_boundary") and params["box"] is None and not params["where"]:
        hints.append(
            "This is a volume, so inlets, outlets and the far field count too. Load only the wall's patch, or choose "
            "the body with `box`."
        )
    if shear and not any(found["arrays"][pressure].get("shear_force", [1])):
        hints.append(f"{shear} is 0 on these faces. Solvers often write it only on the wall's own patch; measure that.")
    return hints


def side_of_fluid(answer: Answer, is_openfoam: bool) -> str:
    if answer.get("is_boundary"):
        return "This is the force on all outer faces of the mesh, which is taken to be the fluid."
    orientation = answer["orientation"]
    state = "The surface is " + ("open" if orientation["is_open"] else "closed")
    if is_openfoam:
        return f"{state}. The fluid is on the side of OpenFOAM's cells."
    if orientation["is_by_winding"]:
        return (
            f"{state}. The fluid is taken to be where its normals point, as mean_normal shows; else reverse the "
            "pressure force."
        )
    side = "on its convex side" if orientation["open_parts"] else "outside it"
    return f"{state}. The fluid is taken to be {side}; for a duct or a tank, reverse the pressure force."
