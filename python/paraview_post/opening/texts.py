"""Text files that ParaView's readers misread, and that are therefore read through a cleaned copy."""

import collections
import contextlib
import json
import math
import os
import pathlib
import re
from typing import Callable, Iterator
from xml.etree import ElementTree

from ..caveats import caveat
from ..errors import DataError, require
from ..wording import listed
from .companions import of_vtk_index, xml_in
from .plan import Facts, Head, Plan
from .tables import cells
from .tables.cleaning import Table

Write = Callable[[pathlib.Path], None]
Repair = tuple[str, list[str], Write]  # The copy's name, what is repaired in it, and what writes it.
ZONE = re.compile(r"^\s*ZONE\b", re.I | re.M)
ZONE_TIME = re.compile(r"\bSOLUTIONTIME\s*=\s*([-+.\deE]+)\s*,?", re.I)
ZONE_SETTING = re.compile(r'(\w+)\s*=\s*("[^"]*"|\w+)')
FIRST_DATA = re.compile(r"^\s*[-+.]*\d", re.M)
CORNERS = {"LINESEG": 2, "TRIANGLE": 3, "QUADRILATERAL": 4, "TETRAHEDRON": 4, "BRICK": 8}
STRAND = re.compile(r"\bSTRANDID\s*=\s*-?\d+\s*,?", re.I)
FORTRAN_NUMBER = re.compile(r"(?<![^\s,])[-+]?[\d.]+(?:[dD][-+]?\d+|[-+]\d{3})(?![^\s,])")
HAS_FORTRAN_EXPONENT = re.compile(r"[dD](?<=[\d.][dD])[-+\d]|[-+](?<=[\d.][-+])\d{3}")


def through_copies(plan: Plan, examine: Callable[[Plan, str], Repair]) -> None:
    for at, file in enumerate(plan.files):
        status = os.stat(file)
        try:
            name, repairs, write = examine(plan, file)
        except DataError as error:
            raise DataError(f"{file}: {error}" if at else str(error)) from None
        if repairs:
            plan.files[at] = plan.keep_copy(file, status, name, write)
            plan.note(f"{file} is read through a cleaned copy ({'; '.join(repairs)}).")


def examine_table(plan: Plan, file: str) -> Repair:
    table = Table(file, plan.decimal)
    if table.remarks:
        plan.note(f"{file}: {'; '.join(table.remarks)}.")

    def write(copy: pathlib.Path) -> None:
        with copy.open("w", encoding="utf-8", newline="\n") as written:
            table.write(written)

    return pathlib.Path(file).with_suffix(".csv").name, sorted(table.repairs), write


def prepare_table(plan: Plan, head: Head) -> None:
    if (
        not {"FieldDelimiterCharacters", "HaveHeaders"} & plan.given.keys()
    ):  # Who says how to split it wants it as it is.
        plan.properties["CommentCharacters"] = ""  # Since 6.0, a # anywhere in a line would start a comment.
        through_copies(plan, examine_table)


def zones_of(file: str) -> Iterator[tuple[int, str]]:
    """A Tecplot file in pieces of whole lines, each with its zone's number. What precedes the first zone has 0."""
    zone = 0
    with open(file, encoding="latin-1") as text:
        while piece := text.read(1 << 20) + text.readline():
            starts = [match.start() for match in ZONE.finditer(piece)] if "ZONE" in piece.upper() else []
            for at, (start, end) in enumerate(zip([0, *starts], [*starts, len(piece)])):
                zone += at > 0
                yield zone, piece[start:end]


def least_numbers_in(zone_header: str, variables: int) -> int:
    """What a zone must hold by its header. Shared, passive and repeated values make that unknown, which gives 0."""
    given = {key.upper(): value.upper() for key, value in ZONE_SETTING.findall(zone_header)}
    if re.search(r"SHARE|PASSIVE|\bD\s*=", zone_header, re.I):
        return 0
    size = {key: int(value) for key, value in given.items() if value.isdigit()}
    nodes = size.get("N") or size.get("NODES") or math.prod(size.get(axis, 1) for axis in "IJK")
    cells = size.get("E") or size.get("ELEMENTS") or 0
    corners = CORNERS.get(given.get("ET", given.get("ZONETYPE", "")).removeprefix("FE"), 0)
    return (nodes * variables if "CELLCENTERED" not in zone_header.upper() else nodes) + cells * corners


def require_whole_tecplot(file: str) -> None:
    """The reader fills up the last zone with zeros."""
    start, header, last = "", "", 0
    count: float = 0
    for zone, piece in zones_of(file):
        if zone == 0:
            start += piece
            continue
        if zone != last:
            data = FIRST_DATA.search(piece)
            split = data.start() if data else len(piece)
            header, piece, count, last = piece[:split], piece[split:], 0, zone
        count += math.inf if "*" in piece else len(piece.replace(",", " ").split())
    names = re.search(r"VARIABLES\s*=((?:\s*,?\s*\"[^\"]*\")+|.*)", start, re.I)
    variables = len(re.findall(r'"[^"]*"|[^\s,]+', names[1])) if names else 0
    least = least_numbers_in(header, variables)
    require(count >= least, f"it is cut short: its last zone has {count} numbers, and its header needs {least}")


def examine_tecplot(plan: Plan, file: str) -> Repair:
    """The reader stops at the D of 3.0D+02, and puts the zones of all times on top of each other."""
    require_whole_tecplot(file)
    times: dict[int, float] = {}
    repairs = set()
    for zone, piece in zones_of(file):
        if "=" in piece and (time := ZONE_TIME.search(piece)):
            times[zone] = float(time[1])
        if "=" in piece and (zone in times or STRAND.search(piece)):
            repairs.add("the zones' times")
        for number in FORTRAN_NUMBER.findall(piece) if HAS_FORTRAN_EXPONENT.search(piece) else ():
            if cells.BARE_EXPONENT.fullmatch(number) and not plan.notes:
                plan.note(f"{file}: {cells.describe_bare_exponent(number)}.")
            repairs.add("Fortran's exponents")
    steps = sorted(set(times.values()))
    is_series = len(steps) > 1
    if is_series and len(plan.files) > 1:
        raise DataError("its zones are of several times, so it cannot be one step of a series; open it alone")

    def write(copy: pathlib.Path) -> None:
        paths = {step: copy.with_name(f"{at}.dat") for at, step in enumerate(steps)} if is_series else {0.0: copy}
        for zone, piece in zones_of(file):
            piece = FORTRAN_NUMBER.sub(lambda number: cells.with_exponent_letter(number[0]), piece)
            piece = STRAND.sub("", ZONE_TIME.sub("", piece)) if "=" in piece else piece
            # A zone without a time belongs to all times, as the file's header does.
            for path in [paths[times[zone]]] if is_series and zone in times else paths.values():
                with path.open("a", encoding="latin-1") as written:
                    written.write(piece)
        if is_series:
            files = [{"name": path.name, "time": step} for step, path in paths.items()]
            copy.write_text(json.dumps({"file-series-version": "1.0", "files": files}))

    return os.path.basename(file) + ".series" * is_series, sorted(repairs), write


def prepare_tecplot(plan: Plan, head: Head) -> None:
    through_copies(plan, examine_tecplot)


def array_names_in(path: pathlib.Path) -> frozenset[str]:
    """Of a VTK XML file. It gives none for a file that is missing."""
    names, head = set[str](), Head.of(path)
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        while (block := file.read(1 << 20) + file.readline(1 << 12)) and not names & {"#appended"}:
            description, is_appended, _ = block.partition(b"<AppendedData")
            names |= {name.decode("latin-1") for name in re.findall(rb'DataArray [^<>]*?Name="([^"]*)"', description)}
            names |= {"#appended"} if is_appended else set()
    if head.has_extension(".vtm") and head.start:
        names = set().union(*(array_names_in(path.parent / name) for name in of_vtk_index(head)))
    return frozenset(names - {"#appended"})


def superseded_entries(path: pathlib.Path, root: ElementTree.Element) -> list[ElementTree.Element]:
    """Those of a .pvd whose time and part come again, with the same fields, as after a restart."""
    by_place = collections.defaultdict(list)
    for entry in root.iter("DataSet"):
        by_place[float(entry.get("timestep", "nan")), *map(entry.get, ("part", "group", "name"))].append(entry)
    superseded = []
    for entries in (entries for entries in by_place.values() if len(entries) > 1):
        fields = [array_names_in(path.parent / entry.get("file", "")) for entry in entries]
        superseded += [
            entry for at, entry in enumerate(entries) if any(fields[at] <= later for later in fields[at + 1 :])
        ]
    return superseded


def times_of(entries: list[ElementTree.Element]) -> list[float]:
    return sorted({float(entry.get("timestep", "nan")) for entry in entries})


def examine_collection(plan: Plan, file: str) -> Repair:
    root, folder = xml_in(pathlib.Path(file)), pathlib.Path(file).parent
    superseded = superseded_entries(pathlib.Path(file), root)

    def write(copy: pathlib.Path) -> None:
        for collection in root:
            collection[:] = [entry for entry in collection if entry not in set(superseded)]
            for entry in collection:
                entry.set("file", str(folder / entry.get("file", "")))
        ElementTree.ElementTree(root).write(copy, "utf-8", xml_declaration=True)

    repair = f"it lists the time {listed(times_of(superseded))} twice, as after a restart, and the later run counts"
    return os.path.basename(file), [repair] * bool(superseded), write


def prepare_collection(plan: Plan, head: Head) -> None:
    through_copies(plan, examine_collection)


def describe_collection(heads: list[Head]) -> Facts:
    times = times_of(superseded_entries(heads[0].path, xml_in(heads[0].path)))
    text = f"it lists the time {listed(times)} twice, as after a restart, and its reader takes the abandoned run"
    return {"misreading": text, "misread_times": times} if times else {}


def prepare_vtk_xml(plan: Plan, head: Head) -> None:
    """The XML readers take a file's time from the field array TimeValue, unless they are told of another."""
    fields = head.text.partition("<FieldData")[2].partition("</FieldData")[0]
    name = next((name for name in ("TimeValue", "TIME", "Time", "time") if f'Name="{name}"' in fields), "TimeValue")
    if name != "TimeValue":
        plan.properties["TimeArray"] = name


def prepare_legacy_vtk(plan: Plan, head: Head) -> None:
    plan.suspicion = "The file may be cut short."
    if re.search(rb"^ASCII\s*$", head.start[:600], re.M):
        plan.suspicion = (
            "Its text may be cut short, or hold nan, inf or a Fortran exponent, which this reader cannot parse; write "
            "it as BINARY, or as XML (.vtu, .vti)."
        )
    if b"\nTIME 1 1 " in head.start and len(plan.files) > 1:
        text = "Its time is in the field array TIME, which this reader ignores: the files are counted from 0."
        plan.caveats.append(caveat("times_unknown", text))
