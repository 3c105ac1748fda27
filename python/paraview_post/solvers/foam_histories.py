"""The tables that OpenFOAM's function objects write under postProcessing, joined across restarts and second runs."""

import collections
import dataclasses
import math
import pathlib
import re
from typing import Any

import numpy

from ..opening.paths import names_in
from . import files
from .foam_dictionary import NUMBER

Columns = dict[str, Any]
CELL = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\S+")
HEADING = re.compile(r"\S+\([^()]*\)\S*|\S+")
SECONDS_BETWEEN_RUNS = 2  # Files that were copied together are closer than this.


@dataclasses.dataclass
class History:
    header: list[str]  # The comment lines of its newest file.
    columns: Columns
    file: pathlib.Path

    @property
    def times(self) -> Any:
        return next(iter(self.columns.values()), numpy.zeros(0))

    def stated(self, key: str) -> str:
        """The value of a header line such as "Aref : 0.001"."""
        pairs = (line.partition(":") for line in self.header)
        return next((value.strip() for name, _, value in pairs if name.strip().lower() == key.lower()), "")


def numbers_in(text: str) -> list[float]:
    return [float(word) for word in text.replace("(", " ").replace(")", " ").split()]


def column_of(cells: tuple[str, ...]) -> Any:
    if cells[-1].startswith("("):
        return numpy.array([numbers_in(cell) for cell in cells])
    if NUMBER.fullmatch(cells[-1]) or cells[-1] == "N/A":
        return numpy.array([math.nan if cell == "N/A" else cell for cell in cells], float)
    return numpy.array(cells)


@files.remembered
def read(path: pathlib.Path) -> History:
    lines = path.read_text(errors="replace").split("\n")[:-1]  # A last line with no end is still being written.
    header = [line.lstrip("# \t").rstrip() for line in lines if line.startswith("#")]
    rows = [CELL.findall(line) if "(" in line else line.split() for line in lines if line[:1] not in ("#", "")]
    rows = [row for row in rows if len(row) == len(rows[-1])]
    names = HEADING.findall(header[-1]) if header else []
    if rows and len(names) != len(rows[-1]):  # Older probes name their columns in the lines before.
        names = ["Time", *map(str, range(len(rows[-1]) - 1))]
    return History(header, {name: column_of(cells) for name, cells in zip(names, zip(*rows))}, path)


def parts_by_name(case: pathlib.Path) -> dict[str, dict[float, list[pathlib.Path]]]:
    """By names such as "forces/moment", then by the time at which a run started, the files of each run from there."""
    found: dict[str, dict[float, list[pathlib.Path]]] = collections.defaultdict(dict)
    root = case / "postProcessing"
    folders = [root / name for name in names_in(root)]
    folders += [folder / name for folder in folders for name in names_in(folder) if not NUMBER.fullmatch(name)]
    for folder in folders:
        for start in filter(NUMBER.fullmatch, names_in(folder)):
            paths = [folder / start / name for name in sorted(names_in(folder / start), key=len)]
            tables = [
                path
                for path in paths
                if path.suffix in (".dat", "") and path.is_file() and "Time" in files.head(path, 1 << 16)
            ]
            for path in tables:
                name = (
                    f"{folder.relative_to(root).as_posix()}/{path.name.removesuffix('.dat').removesuffix('_' + start)}"
                )
                found[name].setdefault(float(start), []).append(path)
            if not tables:  # Samples and surfaces have a folder for each time, and are no histories.
                break
    return found


def short_names(names: list[str]) -> dict[str, str]:
    """A function's only table, and its forces beside their moments, go by the function's name."""
    counts = collections.Counter(name.rpartition("/")[0] for name in names)
    split = ((name, *name.rpartition("/")[::2]) for name in sorted(names))
    return {function if counts[function] == 1 or table == "force" else name: name for name, function, table in split}


def joined(parts: dict[float, list[pathlib.Path]]) -> History:
    """A restart replaces what follows its start, unless it continued a run that has since been done again."""
    whole, is_second_run = None, False
    for start in sorted(parts):
        part = read(parts[start][-1])
        if not whole or not len(whole.times):
            whole = part
        elif len(part.times):
            is_newer = part.file.stat().st_mtime > whole.file.stat().st_mtime + SECONDS_BETWEEN_RUNS
            if is_second_run and len(parts[start]) == 1 and whole.times[-1] > start and not is_newer:
                continue
            is_kept = (whole.times <= start) & (whole.times < part.times[0])
            shared = [name for name in part.columns if name in whole.columns]
            columns = {name: numpy.concatenate([whole.columns[name][is_kept], part.columns[name]]) for name in shared}
            whole = History(part.header, columns, part.file)
        is_second_run = len(parts[start]) > 1
    assert whole
    return whole
