"""What the reply of opening tells of a source beyond its ranges."""

import collections
from typing import Any

from paraview.servermanager import vtkSMProxyManager as Manager

from . import caveats, doubts, parts, reader_checks, solver_checks, units
from .caveats import caveat
from .naming import ASSOCIATIONS, Arrays
from .numbers import shortened
from .source import Source
from .wording import listed

MOST_NAMED = 8
MOST_PARTS = 60


def block_paths(source: Source) -> list[str]:
    """As ExtractBlock takes them, if there are several and few. Newer ones go by an assembly if there is one."""
    information = source.information
    is_few = information.IsCompositeDataSet() and 1 < information.GetNumberOfDataSets() <= 4 * MOST_NAMED
    takes_assembly = (Manager.GetVersionMajor(), Manager.GetVersionMinor()) >= (5, 12)
    tree = ((takes_assembly and information.GetDataAssembly()) or information.GetHierarchy()) if is_few else None
    paths = (
        [tree.GetNodePath(node) for node in tree.SelectNodes(["//*"], 0) if not tree.GetNumberOfChildren(node)]
        if tree
        else []
    )
    return paths if 1 < len(paths) <= 2 * MOST_NAMED else []


def about_case(source: Source) -> dict[str, str]:
    """In a few lines, of which `post.about` has the whole."""
    case, by_type = source.case, collections.defaultdict(list)
    for name, kind in case.get("parts", {}).items():
        by_type[kind].append(name)
    kind = {True: ", steady", False: ", transient", None: ""}[case.get("is_steady")]
    settings = [f"{name} = {shortened(value, 6)}" for name, value in case.get("settings", {}).items()]
    lines = {
        "solver": case.get("solver", "") + kind,
        "run": f"{case.get('run', 'unknown')}: {case['why']}" if "why" in case else "",
        "parts": "; ".join(f"{kind}: {listed(names, MOST_NAMED)}" for kind, names in by_type.items()),
        "settings": listed(settings, 2 * MOST_NAMED),
        "histories": listed(case.get("histories", []), 2 * MOST_NAMED),
    }
    return {name: line for name, line in lines.items() if line}


def survey(source: Source) -> dict[str, Any]:
    source.go_to(source.now)
    found, arrays, times = source.ask("survey"), Arrays(source), source.times
    names = {name for group in arrays.components.values() for name in group} | {"time", "coordinates"}
    part_names = parts.names_of(source)
    facts = {
        "dimension": found["dimension"],
        "spacing": found.get("spacing"),
        "axes": found.get("axes"),
        "units": {name: unit for name in sorted(names) if (unit := source.labels.get(f"{name}_units"))},
        "dates": list(filter(None, map(source.date_of, times if len(times) < 5 else [times[0], times[-1]]))),
        "missing": dict(list(found["missing"].items())[:MOST_NAMED]),
        "tensors": arrays.split_tensors(),
        "parts": part_names[:MOST_PARTS] + [f"… {len(part_names) - MOST_PARTS} more"] * (len(part_names) > MOST_PARTS),
        "block_paths": block_paths(source),
    }
    dimensions = source.case.get("dimensions", {}) if source.information.GetNumberOfCells() else {}
    facts["units"] |= {
        name: words for name in sorted(names & set(dimensions)) if (words := units.in_words(tuple(dimensions[name])))
    }
    known = solver_checks.about_run(source) + reader_checks.about_reading(source) + doubts.about_covering(source, found)
    for name, sizes in list(found["runaways"].items())[:MOST_NAMED]:
        known += doubts.about_runaway(name, sizes)
    for name in facts["tensors"]:
        if any(at > 0 for _, at in arrays.field(name, list(ASSOCIATIONS))["columns"]):
            text = (
                f"The reader has grouped parts of the tensor {name} as a vector, whose magnitude means nothing. "
                f"measure takes {name} as the whole tensor, and {name}_xy and so on as its parts."
            )
            known.append(caveat("meaningless_magnitude", text))
    told = {"facts": shortened({key: value for key, value in facts.items() if value}, 7), "case": about_case(source)}
    return told | caveats.as_fields(known)
