"""What the plugin adds to `post.open`: the line that `open_data` records, the reply's description, and fresh copies."""

import contextlib
import json
from typing import Any, Callable, Iterator

from paraview import servermanager
from paraview_post import summary
from paraview_post.opening import opener
from paraview_post.source import Source, files_of
from paraview_post.where_data_is import are_files_here

from . import current_step, host

MOST_DESCRIBED = 4  # A step that opens more does so in a loop, over files that are alike.

_prepared: opener.Opening | None = None
_opened: list[dict[str, Any]] = []
_notices: list[str] = []


@contextlib.contextmanager
def unwatched() -> Iterator[None]:
    earlier = host.pause_audit(True)
    try:
        yield
    finally:
        host.pause_audit(earlier)


def folder_for_copies() -> str:
    return host.folder_of_copies() if are_files_here() else ""


def pvpython() -> str:
    return host.pvpython() if are_files_here() else ""


def note_copy(copy: dict[str, Any]) -> None:
    host.note_copy(json.dumps(copy))


def prepare(paths: list[str], show: bool | None, **options: Any) -> dict[str, str]:
    """Gives the line of code for `open_data`. The step that runs it takes over what has been found out here."""
    global _prepared
    options["reader"] = options["reader"] or None
    opening = opener.Opening(opener.Request(tuple(paths), **options))
    opening.require_a_reader_that_survives()
    paths = opening.found["paths"]
    opening.request, _prepared = opener.Request(tuple(paths), **options), opening
    options["show"] = opening.first_reader != "CSVReader" if show is None else show
    arguments = [f"{name}={options[name]!r}" for name in sorted(options) if options[name] and options[name] != "auto"]
    code = f"reader = post.open({', '.join([repr(paths if len(paths) > 1 else paths[0]), *arguments])})\n"
    return {"code": code, "name": opening.found["name"], "reader": opening.first_reader}


def take_prepared(request: opener.Request) -> opener.Opening | None:
    global _prepared
    prepared, _prepared = _prepared, None
    return prepared if prepared and prepared.request == request else None


def describe(source: Any, reader: str, other_readers: Callable[[], list[str]], notes: list[str]) -> None:
    _notices.extend(note for note in notes if note not in _notices and len(_notices) < 12)
    if len(_opened) == MOST_DESCRIBED:
        return
    data = Source(source)
    survey, entry = summary.survey(data), json.loads(host.summarise(data.name))
    if data.reader is not data.in_scene:  # The reader's properties matter, and not the scripts of its corrections.
        stored = json.loads(host.summarise(Source((data.reader, 0)).name))
        entry = stored | {
            key: entry[key] for key in ("name", "id", "outputs", "representation", "time_steps") if key in entry
        }
        entry["corrected"] = f"It is a filter after the reader, which is named '{stored['name']}'."
    entry["outputs"][0] |= survey["facts"]
    for arrays in entry["outputs"][0].get("arrays", {}).values():  # Their range in the cells is 0, and would mislead.
        walls = data.case.get("wall_fields", {})
        arrays |= {name: "on " + ", ".join(walls[name][:8]) for name in arrays if walls.get(name)}
    if len(data.times) == 1:
        entry["time_steps"] = list(data.times)
    entry |= {"case": survey["case"]} if survey["case"] else {}
    if len(data.times) > 1:
        is_there = data.present() == data.times[-1]
        lacks_start = data.case.get("is_steady") is False and bool(data.facts.get("has_start")) and 0 not in data.times
        _notices.append(
            f"The last time is {data.times[-1]:g}"
            + (", and the scene now shows it." if is_there else "; measure takes time='last'.")
            + " The start at 0 is left out; opening with properties={'SkipZeroTime': 0} adds it." * lacks_start
        )
    _opened.append({"source": entry, "reader": reader, "other_readers": other_readers()})
    for hint in survey["hints"]:
        current_step.hint(f"{data.name}: {hint}" if len(_opened) > 1 else hint)


def take() -> dict[str, Any]:
    """For the end of a step."""
    global _prepared
    taken, _prepared = {"opened": _opened[:], "notices": _notices[:]}, None
    _opened.clear()
    _notices.clear()
    return taken


def renew_copies(reader: Any) -> None:
    """Makes each cleaned copy that a reader has again, from its original as that is now."""
    originals = [json.loads(host.original_of(file)) for file in files_of(reader)]
    if any(original.get("path") for original in originals):
        paths = tuple(original.get("path") or file for original, file in zip(originals, files_of(reader)))
        decimal = next(filter(None, (original.get("decimal") for original in originals)), "auto")
        opening = opener.Opening(opener.Request(paths, decimal=decimal, reader=reader.GetXMLName()))
        name = servermanager.vtkSMCoreUtilities.GetFileNameProperty(reader)
        reader.GetProperty(name).SetElements(opening.plan_for(opening.first_reader).files)
        reader.UpdateVTKObjects()
