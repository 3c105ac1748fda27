"""Makes a reader as a plan says. A reader's trial runs this text as a script, so it imports nothing of this package."""

import pathlib
import sys
from typing import Any

from paraview import simple


def make_reader(function: str, name: str, file_property: str, plan: dict[str, Any]) -> Any:
    files, given = plan["files"], plan["given"]
    values = {
        key: int(value) if isinstance(value, bool) else value for key, value in (plan["properties"] | given).items()
    }
    # ParaView overrules an argument that equals the default, so lists of names are assigned afterwards. The rest
    # decide what the reader finds in the file.
    later = {
        key: names
        for key, names in values.items()
        if isinstance(names, list) and all(isinstance(one, str) for one in names)
    }
    first = {key: value for key, value in values.items() if key not in later or key.endswith("FileName")}
    first[file_property] = files if len(files) > 1 else files[0]
    reader = getattr(simple, function)(registrationName=name, **first)
    for key in plan["lists_to_fill"]:
        if key not in given and reader.GetProperty(key) is not None:
            setattr(reader, key, reader.GetProperty(key).Available)
    for key, value in later.items():
        setattr(reader, key, value)
    return reader


def times_of(source: Any) -> list[float]:
    steps = source.SMProxy.GetProperty("TimestepValues")
    return [steps.GetElement(index) for index in range(steps.GetNumberOfElements())] if steps else []


def has_data(source: Any) -> bool:
    outputs = map(source.SMProxy.GetDataInformation, range(source.SMProxy.GetNumberOfOutputPorts()))
    return any(data.GetNumberOfPoints() + data.GetNumberOfCells() + data.GetNumberOfRows() for data in outputs)


def try_out(function: str, file_property: str, plan: dict[str, Any]) -> None:
    """Writes its verdict into the file that the command line names. A crash writes none."""
    verdict = ""
    if hasattr(simple, function):  # Any other comes from a plugin, which someone has loaded for such files.
        try:
            reader = make_reader(function, "trial", file_property, plan)
            times, found = times_of(reader), []
            for time in times[:1] + times[1:][-1:] or [0]:
                reader.UpdatePipeline(time)
                found.append(has_data(reader))
            verdict = "" if any(found) else "found no data"
        except Exception as error:
            verdict = f"raised {error!r}"
    pathlib.Path(sys.argv[1]).write_text(verdict, encoding="utf-8")
