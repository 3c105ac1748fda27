"""What the reply of opening tells of a source beyond its ranges."""

from typing import Any

from . import caveats, doubts, parts, reader_checks
from .caveats import caveat
from .naming import ASSOCIATIONS, Arrays
from .numbers import shortened
from .source import Source

MOST_NAMED = 8
MOST_PARTS = 60


def block_paths(source: Source) -> list[str]:
    """As ExtractBlock takes them, if there are several and few. It goes by an assembly if there is one."""
    information = source.information
    is_few = information.IsCompositeDataSet() and 1 < information.GetNumberOfDataSets() <= 4 * MOST_NAMED
    tree = (information.GetDataAssembly() or information.GetHierarchy()) if is_few else None
    paths = (
        [tree.GetNodePath(node) for node in tree.SelectNodes(["//*"], 0) if not tree.GetNumberOfChildren(node)]
        if tree
        else []
    )
    return paths if 1 < len(paths) <= 2 * MOST_NAMED else []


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
    known = reader_checks.about_reading(source) + doubts.about_covering(source, found)
    for name, sizes in list(found["runaways"].items())[:MOST_NAMED]:
        known += doubts.about_runaway(name, sizes)
    for name in facts["tensors"]:
        if any(at > 0 for _, at in arrays.field(name, list(ASSOCIATIONS))["columns"]):
            text = (
                f"The reader has grouped parts of the tensor {name} as a vector, whose magnitude means nothing. "
                f"measure takes {name} as the whole tensor, and {name}_xy and so on as its parts."
            )
            known.append(caveat("meaningless_magnitude", text))
    return {"facts": shortened({key: value for key, value in facts.items() if value}, 7)} | caveats.as_fields(known)
