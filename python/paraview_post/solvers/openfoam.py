"""What an OpenFOAM case says about itself, in the layouts of openfoam.com and openfoam.org."""

import pathlib
import re
from typing import Any, Iterator

from . import files, foam_fields, foam_histories, foam_monitors, foam_run
from .foam_dictionary import entry, matching, quantity_in, read

Answer = dict[str, Any]
VTK_COMMENT = re.compile(r"<!-- (?:case|patch)='[^']*'[^>]*time='[^']*'[^>]*-->")
OPEN_TYPES = ("patch", "mappedPatch", "mapped")
# The entries by which a boundary condition sets a value.
GIVEN = ("value", "uniformValue", "volumetricFlowRate", "massFlowRate", "freestreamValue", "p0", "T0", "refValue")
SETTING_TYPES = re.compile(r"(uniformF|f)ixedValue|flowRateInlet.*|freestream.*|total.*|surfaceNormal.*|movingWall.*")


def case_around(path: pathlib.Path) -> pathlib.Path | None:
    """The case that a path is, or that it stands for, or that has it among its tables or its VTK files."""
    folders = [path, path.parent] if path.suffix == ".foam" or path.name == "constant" else [path]
    folders += [one.parent for one in [path, *path.parents] if one.name in ("postProcessing", "VTK", "system")]
    marks = ("system/controlDict", "constant/polyMesh", "postProcessing")
    return next((one for one in folders if any((one / mark).exists() for mark in marks)), None)


def functions_of(case: pathlib.Path) -> dict[str, Answer]:
    listed = read(case / "system/controlDict").get("functions")
    found = read(case / "system/functions") | (listed if isinstance(listed, dict) else {})
    return {name: function for name, function in found.items() if isinstance(function, dict)}


def properties_of(case: pathlib.Path, region: str) -> Iterator[tuple[str, Any]]:
    folder = case / "constant" / region
    for name in ("transportProperties", "physicalProperties", "thermophysicalProperties"):
        entries = read(folder / name)
        is_newtonian = (entries.get("transportModel") or entries.get("viscosityModel")) in (
            None,
            "Newtonian",
            "constant",
        )
        yield "nu", quantity_in(entries.get("nu")) if is_newtonian else None
        yield "rho", quantity_in(entries.get("rho") or entry(entries, "mixture", "equationOfState", "rho"))
        yield "mu", quantity_in(entry(entries, "mixture", "transport", "mu"))
        for section, key in (("transport", "Pr"), ("thermodynamics", "Cp"), ("specie", "molWeight")):
            yield key, quantity_in(entry(entries, "mixture", section, key))
        for phase in entries.get("phases") or []:
            yield from ((f"{phase}.{key}", quantity_in(entry(entries, str(phase), key))) for key in ("nu", "rho"))
    solid = read(folder / "mechanicalProperties")
    yield from ((name, quantity_in(entry(solid, key, "value"))) for name, key in (("E", "E"), ("poisson", "nu")))
    turbulence = read(folder / "turbulenceProperties") or read(folder / "momentumTransport")
    kind = str(turbulence.get("simulationType") or "")
    yield "turbulence", entry(turbulence, kind, kind + "Model") or entry(turbulence, kind, "model") or kind or None


def boundary_values(start: pathlib.Path, patches: dict[str, Answer]) -> Iterator[tuple[str, Any]]:
    """Those that drive the flow, such as "inlet.U"."""
    for field in ("U", "p", "p_rgh", "T"):
        conditions = read(start / field).get("boundaryField")
        for name, patch in patches.items():
            condition = next(filter(None, (matching(conditions, one) for one in [name, *patch["groups"]])), None)
            if isinstance(condition, dict) and SETTING_TYPES.fullmatch(str(condition.get("type"))):
                key = next((key for key in reversed(GIVEN) if key in condition), "value")
                value = quantity_in(condition.get(key))
                is_at_rest = (
                    patch["type"] not in OPEN_TYPES and value == [0, 0, 0] if isinstance(value, list) else False
                )
                yield f"{name}.{key if key.endswith('Rate') else field}", None if is_at_rest else value


def is_steady(case: pathlib.Path, regions: list[str]) -> bool | None:
    """A solid changes in time by its inertia alone, unless its temperature is solved too."""
    is_elastic = read(case / "constant/thermalProperties").get("thermalStress") in ("no", "off", "false")
    section = "d2dt2Schemes" if is_elastic else "ddtSchemes"
    schemes = [entry(read(case / "system" / one / "fvSchemes"), section, "default") for one in regions or [""]]
    known = [scheme in ("steadyState", "localEuler") for scheme in schemes if scheme and scheme != "none"]
    return all(known) if known else None


def solved_regions(case: pathlib.Path) -> list[str]:
    """A case that was split into regions still has its whole mesh, which is not solved."""
    regions = foam_fields.regions_of(case)
    return regions[1:] if regions[:1] == [""] and (case / "constant/regionProperties").exists() else regions


def mesh_and_fields(case: pathlib.Path, regions: list[str], last: str) -> Answer:
    found: Answer = {key: {} for key in ("parts", "groups", "settings", "dimensions", "fields", "wall_fields")}
    roots = [case] if (case / last).is_dir() else foam_fields.processors_of(case)
    start = next((one for one in (case / "0", case / "processor0/0", case / "0.orig") if one.is_dir()), case / "0")
    for region in regions:
        prefix, patches = region and region + "/", foam_fields.patches_of(case, region)
        found["parts"][region or "internalMesh"] = "volume"
        found["parts"] |= {prefix + name: patch["type"] for name, patch in patches.items()}
        found["groups"] |= {prefix + name: patch["groups"] for name, patch in patches.items()}
        settings = [*properties_of(case, region), *boundary_values(start / region, patches)]
        found["settings"] |= {prefix + key: value for key, value in settings if isinstance(value, (float, list, str))}
        fields = foam_fields.fields_in((roots or [case])[0] / last / region)
        headers = {name: header for name, path in fields.items() if (header := foam_fields.header_of(path))}
        found["fields"][region] = list(headers)
        found["dimensions"] = {name: header["dimensions"] for name, header in headers.items()} | found["dimensions"]
        # The solver's own fields can be 0 in all cells too, at the start.
        for name in (name for name in headers if headers[name]["is_zero"] and not files.stored(start / region / name)):
            paths = filter(None, (files.stored(root / last / region / name) for root in roots))
            filled = {patch for path in paths for patch in foam_fields.patches_with_values(path)}
            found["wall_fields"].setdefault(name, []).extend(prefix + one for one in patches if one in filled)
    return found


def walls_without_shear(functions: dict[str, Answer], found: Answer) -> list[str]:
    """The function object writes zeros on the walls that it was not asked about."""
    own = [one for one in functions.values() if one.get("type") == "wallShearStress"]
    if not own or not all(one.get("patches") for one in own):
        return []
    named = {part for one in own for part in foam_monitors.patches_named(one, found, str(one.get("region") or ""))}
    covered = {*named, *found["wall_fields"].get("wallShearStress", [])}
    return [part for part, kind in found["parts"].items() if kind == "wall" and part not in covered]


def describe(case: pathlib.Path) -> Answer:
    control, functions, regions = read(case / "system/controlDict"), functions_of(case), solved_regions(case)
    times = foam_fields.written_times(case)
    last, steady = (times or ["0"])[-1], is_steady(case, regions)
    found = mesh_and_fields(case, regions, last)
    counts = [foam_fields.cell_count(case, region) for region in regions]
    densities = {
        quantity_in(one.get("rhoInf")) for one in functions.values() if one.get("rho") == "rhoInf" and "patches" in one
    }
    coefficients = [
        {"parts": sorted(foam_monitors.patches_named(function, found, ""))} | known
        for function in functions.values()
        if (known := foam_monitors.references(function))
    ]
    settings = found["settings"] | {
        "rhoInf": next(iter(densities)) if len(densities) == 1 else None,
        **{key: one[key] for one in coefficients[:1] for key in ("magUInf", "Aref")},
        "lRef": next(filter(None, (quantity_in(one.get("lRef")) for one in functions.values())), None),
        "deltaT": None if steady else quantity_in(control.get("deltaT")),
        "cells": sum(filter(None, counts)) if counts and all(counts) else None,
    }
    solutions = [read(case / "system" / region / "fvSolution") for region in dict.fromkeys(["", *regions])]
    targets = [entry(solution, loop, "residualControl") for solution in solutions for loop in ("SIMPLE", "PIMPLE")]
    merged = {key: target for some in targets if isinstance(some, dict) for key, target in some.items()}
    step = foam_run.last_step_of(case, float(last))
    run, why = foam_run.judge(step, steady, float(last), merged, "wedge" in found["parts"].values())
    program = control.get("solver") or control.get("application")
    return found | {
        "family": "openfoam",
        "folder": str(case),
        "solver": f"OpenFOAM {program}" if isinstance(program, str) else "OpenFOAM",
        "is_steady": steady,
        "settings": {name: value for name, value in settings.items() if value is not None},
        "density": settings.get("rho") or settings["rhoInf"],
        "coefficients": coefficients,
        "walls_without_shear": walls_without_shear(functions, found),
        "histories": list(foam_histories.short_names(list(foam_histories.parts_by_name(case)))),
        "run": run,
        "why": why,
        "times": [float(time) for time in times],
        "last_time": float(last),
        "reached_time": step and step.time,
        "unfinished": foam_fields.why_unfinished(case, regions),
    }


def describe_converted(path: pathlib.Path) -> Answer:
    """What foamToVTK has noted in the second line of a file, which counts even if its case is gone."""
    if not (path.is_file() and (comment := VTK_COMMENT.search(files.head(path, 512)))):
        return {}
    noted = dict(re.findall(r"(\w+)='([^']*)'", comment[0]))
    found: Answer = {"family": "openfoam", "solver": "OpenFOAM", "is_converted": True}
    time = {"time": float(noted["time"])} if re.fullmatch(r"[-+.\de]+", noted["time"]) else {}
    return found | time | {"whole": [noted["patch"]] if "patch" in noted else []}
