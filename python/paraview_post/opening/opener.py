"""Chooses a reader for some files, reads them, and corrects what the reader gets wrong."""

import dataclasses
import functools
import glob
import itertools
import os
import re
from typing import Any, Iterator

from paraview import simple

from .. import corrections, events, reader_checks
from ..caveats import Caveat
from ..errors import DataError, ReadError, require
from ..messages import Message, listening
from ..source import ORIGINAL_FILE, Source, facts_of, set_scene_time
from ..where_data_is import examine, source_text
from . import first_look, formats, reader_setup
from .plan import Plan
from .reader_setup import has_data, make_reader, times_of
from .readers import Readers

MOST_ATTEMPTS = 3
# This reader only stands for the files, so that ParaView knows of them, and a script after it reads them.
CARRIER = "ImageReader"
CARRIER_PROPERTIES = {"DataScalarType": "unsigned char", "FileDimensionality": 2, "ReadAsImageStack": 1}


@dataclasses.dataclass(frozen=True)
class Request:
    paths: tuple[str, ...]
    series: bool = False
    decimal: str = "auto"
    reader: str | None = None
    properties: dict[str, Any] = dataclasses.field(default_factory=dict)


class Opening:
    """All that can be known before the scene changes. It refuses what is missing, of no known format, or ambiguous."""

    def __init__(self, request: Request) -> None:
        require(request.paths, "'path' names no file")
        require(request.decimal in ("auto", "point", "comma"), "'decimal' must be auto, point or comma")
        self.request, self.known = request, Readers()
        self.found = examine("identify", paths=request.paths, is_series=request.series)
        self.file, self.format = self.found["files"][0], formats.BY_NAME[self.found["format"]]
        self.own_readers = [one for one in self.format.readers.split() if one in self.known.kinds or one == "NIfTI"]
        self.plans: dict[str, Plan] = {}
        self.faults: dict[str, str] = {}  # By reader, how its trial failed, or "".
        if not request.reader:
            require(self.format.is_data, f"{self.file}: {self.found['advice']}")
            if not self.own_readers and not self.offered:
                advice = self.found["advice"]
                raise DataError(f"{self.file}: {advice}" if advice else self.known.explain_unreadable(self.file))
        self.first_reader = next(self.choices())
        self.plan_for(self.first_reader)

    @functools.cached_property
    def offered(self) -> list[str]:
        """All readers that say that they take it, the likeliest first."""
        # Merely asked about an XML file, the reader of .vtk files misreads the next few.
        others = (
            []
            if self.found["is_mislabelled"] or os.path.basename(self.file) == "constant"
            else self.known.offered_for(self.file)
        )
        return list(dict.fromkeys(self.own_readers + others)) or ["CSVReader"] * self.found["may_be_table"]

    def choices(self) -> Iterator[str]:
        first = self.known.named(self.request.reader) if self.request.reader else (self.own_readers or self.offered)[0]
        yield first
        # Properties are one reader's, and no other reads a table or a raw volume as it is meant.
        if not self.request.reader and not self.request.properties and first not in ("CSVReader", "ImageReader"):
            yield from self.offered[1:MOST_ATTEMPTS]

    def plan_for(self, reader: str) -> Plan:
        if reader not in self.plans:
            given = {
                "files": self.found["files"][:],
                "given": dict(self.request.properties),
                "decimal": self.request.decimal,
            }
            found = examine(
                "prepare", format=self.format.name, reader=reader, folder_for_copies=events.folder_for_copies(), **given
            )
            plan = self.plans[reader] = Plan(**found)
            for copy in plan.copies:
                events.copy_made(copy)
            if plan.script:
                require(
                    not plan.given, f"{self.file} is read by a script, which has no property {', '.join(plan.given)}"
                )
                plan.reader, plan.properties = CARRIER, CARRIER_PROPERTIES
            known = self.known.properties(plan.reader)
            plan.properties = {name: value for name, value in plan.properties.items() if name in known}
        return self.plans[reader]

    def misreading_by(self, reader: str) -> str:
        plan = self.plan_for(reader)
        return str(facts_of(plan.reader, plan.files).get("misreading", ""))

    def fault_in_trial(self, reader: str) -> str:
        """A wrong reader can crash ParaView, also at the next file, so one that may not fit is first tried apart."""
        if reader not in self.faults:
            is_safe = (reader in self.own_readers and not self.format.is_fragile) or reader == "CSVReader"
            self.faults[reader] = ""
            if not is_safe and not self.misreading_by(reader):
                plan = dataclasses.asdict(self.plan_for(reader))
                call = f"try_out({plan['reader']!r}, {self.known.file_property(plan['reader'])!r}, {plan!r})"
                script = f"{source_text(reader_setup.__name__)}\n{call}\n"
                self.faults[reader] = examine("run_apart", script=script, pvpython=events.pvpython())
        return self.faults[reader]

    def require_a_reader_that_survives(self) -> None:
        if not self.request.reader and all(map(self.fault_in_trial, self.choices())):
            faults = "; ".join(f"{reader} {fault}" for reader, fault in self.faults.items())
            advice = (
                "It may be cut short or damaged"
                if self.own_readers
                else ("If you know its format, name a reader; else describe its arrays in an XDMF file")
            )
            raise DataError(f"the readers for {self.found['name']} failed in another process: {faults}. {advice}")


class NoData(ReadError):
    pass


def unused_name(name: str) -> str:
    taken = {name for name, _ in simple.GetSources()}
    return next(
        one for one in itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2))) if one not in taken
    )


def read(opening: Opening, reader: str, name: str, goes_to_last_time: bool) -> Any:
    """Gives the source with its corrections. If there is no data, it leaves nothing behind."""
    if fault := opening.fault_in_trial(reader):
        raise NoData(
            f"{reader} {fault} for {name}, when it was tried in another process.", "It may be meant for another reader."
        )
    if misreading := opening.misreading_by(reader):
        raise ReadError(f"{name} cannot be read: {misreading}.")
    plan, keeper = opening.plan_for(reader), simple.GetTimeKeeper()
    with listening() as messages:
        source = stored = make_reader(
            plan.reader, name, opening.known.file_property(plan.reader), dataclasses.asdict(plan)
        )
        if plan.copies:
            stored.SMProxy.SetAnnotation(ORIGINAL_FILE, plan.copies[0]["original"])
        if plan.script:
            source = corrections.read_by_script(stored, *plan.script)
        simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        if goes_to_last_time and times_of(source):
            set_scene_time(times_of(keeper)[-1])
        source.UpdatePipeline(keeper.Time)
    check(source, stored, plan, reader, messages)
    for module, arguments in plan.corrections:
        source = corrections.corrected(source, module, **arguments)
    return corrections.as_its_data_needs(source, plan.notes)


def check(source: Any, stored: Any, plan: Plan, reader: str, messages: list[Message]) -> None:
    name = Source(source).name
    complaint = next((f" It said: {one.text}" for one in messages if one.is_error or plan.suspicion), "")
    if not has_data(source):
        unloaded = reader_checks.unloaded_entries(stored.SMProxy)
        for made in dict.fromkeys([source, stored]):
            simple.Delete(made)
        advice = "The file may be empty, cut short, or meant for another reader."
        raise NoData(
            f"{reader} found no data in {name}.{complaint}",
            f"These can be asked for in properties: {unloaded}" if unloaded else plan.suspicion or advice,
        )
    reader_checks.keep_with_reader(stored.SMProxy, plan.caveats, messages)
    if complaint:
        advice = f"{plan.suspicion} With on_error 'keep', what was read stays as the source {name!r}.".strip()
        raise ReadError(f"{reader} read {name} only in part, or wrongly.{complaint}", advice)


def open_prepared(opening: Opening, show: bool, name: str | None, goes_to_last_time: bool) -> Any:
    opening.require_a_reader_that_survives()
    name, is_alone = name or unused_name(opening.found["name"]), not simple.GetSources()
    failures: dict[str, NoData] = {}
    goes_to_last_time &= all(one["code"] != "times_left_out" for one in opening.found["caveats"])
    for reader in opening.choices():
        caveats: list[Caveat] = opening.plan_for(reader).caveats
        caveats += [one for one in opening.found["caveats"] if one not in caveats]
        try:
            source = read(opening, reader, name, goes_to_last_time)
        except NoData as error:
            failures[reader] = error
            continue
        if show:
            first_look.show(source, is_alone)
        notes = [f"{other} gave nothing." for other in failures] + opening.found["notes"] + opening.plans[reader].notes
        events.opened(source, reader, lambda: [other for other in opening.offered if other != reader], notes)
        return source
    raise next(iter(failures.values()))


def patterns_behind(request: Request) -> Iterator[str]:
    """A pattern or a series can gain a file, and a link can be pointed elsewhere."""
    for path in (os.path.expanduser(one) for one in request.paths):
        folder, name = os.path.split(glob.escape(path))
        if "*" in path:
            yield "*".join(glob.escape(part) for part in path.split("*"))
        elif request.series:
            yield os.path.join(folder, re.sub(r"\d+(?=\D*$)", "[0-9]*", name))
        elif os.path.realpath(path) != os.path.abspath(path):
            yield glob.escape(path)


def open(
    path: Any,
    *,
    series: bool = False,
    show: bool = False,
    decimal: str = "auto",
    reader: str | None = None,
    properties: dict[str, Any] | None = None,
    name: str | None = None,
) -> Any:
    """Opens a file, a table, a case's folder or a series with the right reader, and gives the source.

    >>> import pathlib, tempfile
    >>> file = pathlib.Path(tempfile.mkdtemp(), "probe.txt")
    >>> size = file.write_text("t;p\\n1;2,5\\n2;4,5\\n")
    >>> post.values(post.open(file), "p").tolist()
    [2.5, 4.5]

    It corrects what ParaView's readers get wrong, so use it in the place of OpenDataFile. The first data with times in
    a scene opens at its last time. In a step, the reply describes what was opened.

    path: a file, a folder, a pattern with *, or a list of files.
    series: opens the file together with its numbered siblings.
    show: shows it in the render view, colored and framed.
    decimal: a table's decimal mark, "point" or "comma", where that is ambiguous.
    reader: a reader's name in `paraview.simple`. By default it is chosen by the file's content.
    properties: the reader's, by their names in Python.
    name: the source's name in the pipeline. By default it is named after the file.
    """
    paths = tuple(map(os.fspath, path if isinstance(path, (list, tuple)) else [path]))
    request = Request(paths, series, decimal, reader, properties or {})
    for pattern in patterns_behind(request):
        events.pattern_used(pattern)
    is_first_with_times = len(times_of(simple.GetTimeKeeper())) < 2
    return open_prepared(events.take_prepared(request) or Opening(request), show, name, is_first_with_times)
