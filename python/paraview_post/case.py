"""What a case says about itself, and its solver's own tables."""

import os
import pathlib
from typing import Any

from paraview import simple

from . import corrections, events, parts
from .source import Source
from .where_data_is import consult

Answer = dict[str, Any]
KINDS_OF_PARTS = {"ElementBlocks": "block", "PartArrayStatus": "block", "SideSets": "side set", "NodeSets": "node set"}
KINDS_OF_PARTS |= {"SideSetArrayStatus": "side set", "NodeSetArrayStatus": "node set"}


def is_path(source: Any) -> bool:
    return isinstance(source, os.PathLike) or (isinstance(source, str) and not simple.FindSource(source))


def of_source(data: Source) -> Answer:
    data.in_scene.UpdatePipelineInformation()
    offered = {name: KINDS_OF_PARTS.get(offer.chooser, "part") for name, offer in parts.offers_of(data.reader).items()}
    data.go_to(data.now)
    events.data_used([data.in_scene])
    own = {"cells": data.reader.GetDataInformation().GetNumberOfCells(), "axis": data.facts.get("axis")}
    return data.case | {
        "name": Source((data.reader, 0)).name.removesuffix(corrections.STORED),
        "folder": data.case.get("folder") or os.path.dirname(data.file),
        "solver": data.case.get("solver") or data.facts.get("solver"),
        "times": data.times,
        "parts": data.case.get("parts") or offered or dict.fromkeys(parts.names_of(data), "block"),
        "settings": {name: value for name, value in own.items() if value} | data.case.get("settings", {}),
    }


def about(source: Any = None) -> Answer:
    """Tells what an engineer looks up first in a case, from the solver's own files.

    >>> post.about(Wavelet())["settings"]
    {'cells': 8000}

    It gives the case's `name`, `folder`, `solver` and `times`, whether it is `steady`, its `parts` with their types,
    its `settings`, such as nu and inlet.U, and the names of its `histories`. `run` is converged, not_converged,
    diverged, transient or unknown, and `why` is the reason. `source` may also be the path of a case.
    """
    case = (
        consult("describe", file=os.fspath(source), is_required=True) if is_path(source) else of_source(Source(source))
    )
    return {
        "name": pathlib.PurePath(case["folder"]).name if "family" in case and case.get("folder") else case.get("name"),
        "folder": case.get("folder"),
        "solver": case.get("solver"),
        "steady": case.get("is_steady"),
        "times": case.get("times", []),
        "parts": case.get("parts", {}),
        "settings": case.get("settings", {}),
        "histories": case.get("histories", []),
        "run": case.get("run", "unknown"),
        "why": case.get("why", "no files of a known solver are beside the data"),
    }


def history(source: Any, name: str) -> dict[str, Any]:
    """Gives one of the solver's own tables as NumPy arrays by column, joined across restarts.

    >>> import pathlib, tempfile
    >>> case = pathlib.Path(tempfile.mkdtemp())
    >>> for start, rows in (("0", "1 5\\n2 6\\n"), ("1", "2 7\\n3 8\\n")):
    ...     (case / "postProcessing/drag" / start).mkdir(parents=True)
    ...     size = (case / "postProcessing/drag" / start / "coefficient.dat").write_text("# Time Cd\\n" + rows)
    >>> post.history(case, "drag")["Cd"].tolist()
    [5.0, 7.0, 8.0]

    `about` lists the names. Where two runs cover the same times, the later one counts. `source` may be a path.
    """
    case = consult("describe", file=os.fspath(source), is_required=True) if is_path(source) else Source(source).case
    found = consult("history", case=case, name=name)
    events.files_used(found["files"])
    return dict(found["columns"])
