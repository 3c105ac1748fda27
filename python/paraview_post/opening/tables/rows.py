"""Splits a table's text into rows and cells, a piece at a time, so that memory holds little of it."""

import codecs
import csv
import itertools
import re
from typing import Callable, Iterator, NamedTuple, TextIO

from ...errors import DataError

Repairs = set[str]  # What had to be done to a table, in words.
SPACES = " "  # As a delimiter, it stands for any run of spaces and tabs.
REPLACED = [
    ("\ufeff", "", "a byte order mark"),
    ("\x1a", "", "an end-of-file mark"),
    ("\u00a0", " ", "no-break spaces"),
    ("\u202f", " ", "no-break spaces"),
    ("\u2212", "-", "typographic minus signs"),
]
SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|((?:\((?:[^()]|\([^()]*\))*\)|\S)+)')
VECTOR = re.compile(r'(?<![^,;|\t ])\((?:[-+.\deE, \t]|\([-+.\deE, \t]*\))+\)(?![^,;|\t ])(?=[^"]*(?:"[^"]*"[^"]*)*$)')


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip()[:1] in ("#", "%")

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Text:
    """An open table, without the characters that only look like those of a plain one."""

    def __init__(self, file: TextIO, repairs: Repairs) -> None:
        self.file, self.repairs, self.next_line = file, repairs, 1

    def read_lines(self, size: int = 0) -> str:
        """At least one whole line, and about that many characters. Gives "" at the end."""
        text = self.file.read(size) + self.file.readline()
        if "\0" in text:
            raise DataError("it holds binary data, not a text table; save it as CSV")
        for odd, plain, repair in REPLACED:
            if odd in text:
                text = text.replace(odd, plain) or "\n"
                self.repairs.add(repair)
        if self.file.newlines not in (None, "\n"):
            self.repairs.add("line ends")
        text += "\n" * (text[-1:] not in "\n")
        self.next_line += text.count("\n")
        return text


def encodings_for(start: bytes) -> list[str]:
    """Excel saves a table in one of these three."""
    return ["UTF-16"] if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else ["UTF-8", "Windows-1252"]


def quoted_cells(text: str, delimiter: str, following: Iterator[str]) -> list[str]:
    """A quoted cell may go on in the following lines."""
    if delimiter == SPACES:
        return [quoted.replace('""', '"') or bare for quoted, bare in SPACED_CELL.findall(text)]
    lines = itertools.chain([VECTOR.sub(r'"\g<0>"', text) + "\n"], following)
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])


def rows_in(
    text: str, delimiter: str, repairs: Repairs, first_line: int = 1, read_line: Callable[[], str] | None = None
) -> Iterator[Row]:
    """Leaves out the empty ones. With `read_line`, the text is a piece of a file, in which each quote must close."""
    lines = enumerate(text.removesuffix("\n").split("\n"), first_line)

    def following() -> Iterator[str]:
        yield from (later + "\n" for _, later in lines)
        if read_line:
            yield from iter(read_line, "")
            raise csv.Error()

    for number, line in lines:
        if '"' not in line and "(" not in line:
            cells = line.split(None if delimiter == SPACES else delimiter)
        else:
            try:
                cells = quoted_cells(line, delimiter, iter(()) if Row(0, line, []).is_comment else following())
            except csv.Error:
                if not read_line:
                    return
                raise DataError(f"line {number} opens a quote that never closes") from None
        row = Row(number, line, [cell.strip() for cell in cells])
        if row.cells != cells or f'{delimiter} "' in line:
            repairs.add("padding")
        if any(row.cells):
            yield row
        else:
            repairs.add("empty rows")


def cells_of(line: str, delimiter: str) -> list[str]:
    return next((row.cells for row in rows_in(line, delimiter, set())), [])
