"""What `open_data` tells of a source beyond its ranges."""

from typing import Any

from . import caveats
from .naming import Arrays
from .numbers import shortened
from .source import Source

MOST_NAMED = 8


def block_paths(source: Source) -> list[str]:
    """As ExtractBlock takes them, if there are several and not too many to name."""
    tree = source.information.GetHierarchy() if source.information.IsCompositeDataSet() else None
    nodes = tree.SelectNodes(["//*"], 0) if tree and source.information.GetNumberOfDataSets() <= 4 * MOST_NAMED else []
    paths = [tree.GetNodePath(node) for node in nodes if tree and not tree.GetNumberOfChildren(node)]
    return paths if 1 < len(paths) <= 2 * MOST_NAMED else []


def survey(source: Source) -> dict[str, Any]:
    source.go_to(source.now)
    found, arrays = source.ask("survey"), Arrays(source.information)
    names = {name for group in arrays.components.values() for name in group} | {"time", "coordinates"}
    times = source.times()
    facts = {
        "dimension": found["dimension"],
        "spacing": found.get("spacing"),
        "axes": found.get("axes"),
        "units": {name: unit for name in sorted(names) if (unit := source.labels.get(f"{name}_units"))},
        "dates": list(filter(None, map(source.date_of, times if len(times) < 5 else [times[0], times[-1]]))),
        "missing": dict(list(found["missing"].items())[:MOST_NAMED]),
        "tensors": arrays.split_tensors(),
        "block_paths": block_paths(source),
    }
    hints = caveats.about_reading(source)
    for name, sizes in list(found["runaways"].items())[:MOST_NAMED]:
        hints += caveats.about_runaway(name, sizes)
    for name in facts["tensors"]:
        if any(at > 0 for _, at in arrays.field(name, ["points", "cells", "rows"])["columns"]):
            hints.append(
                f"The reader has grouped parts of the tensor {name} as a vector, whose magnitude means nothing. "
                f"measure takes {name} as the whole tensor, and {name}_xy and so on as its parts."
            )
    return {"facts": shortened({key: value for key, value in facts.items() if value}, 7), "hints": hints}
