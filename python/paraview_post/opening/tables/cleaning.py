"""Reads a table in two passes: one to learn what its columns hold, and one to write it as ParaView's reader needs it.

A row is left out only if it cannot be data. What is ambiguous is refused, with the line, the value and the remedy.
"""

import collections
import dataclasses
from typing import Iterator, Sequence, TextIO

from ...errors import DataError, require
from ...wording import abridged, counted
from . import cells as kinds
from .cells import as_number, is_missing, is_number, is_unit, is_value, shapes_of
from .layout import find_layout
from .rows import SPACES, Repairs, Row, Text, encodings_for, rows_in

CHARACTERS_AT_ONCE = 1 << 17
CHARACTERS_SAMPLED = 1 << 18
MOST_REMARKS = 3
MARKS = {"point": ".", "comma": ","}
TOTALS = {"total", "totals", "sum", "mean", "average"}
Batch = tuple[Sequence[int], list[list[str]]]  # The numbers of some lines, and their cells by column.


@dataclasses.dataclass
class ColumnFacts:
    """What the cells of one column are, by decimal mark."""

    is_empty: bool = True
    numbers: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    first_text: dict[str, str] = dataclasses.field(default_factory=dict)  # Such as "'abc' on line 7".
    examples: dict[str, tuple[int, str]] = dataclasses.field(default_factory=dict)  # A line and a cell of each shape.


class Table:
    def __init__(self, path: str, decimal: str = "auto") -> None:
        """Makes the first pass. If `repairs` is empty afterwards, ParaView reads the file itself rightly."""
        self.path = path
        with open(path, "rb") as file:
            encodings = encodings_for(file.read(2))
        for self.encoding in encodings:
            try:
                self.learn()
                break
            except UnicodeError:
                require(self.encoding != encodings[-1], f"it is no text in {' or '.join(encodings)}; save it as CSV")
        self.mark = MARKS.get(decimal) or self.choose_decimal_mark()
        self.names = self.name_columns()
        for at in self.names:
            self.note_repairs_of(self.facts[at])

    def learn(self) -> None:
        self.repairs: Repairs = set() if self.encoding == "UTF-8" else {f"not UTF-8, so read as {self.encoding}"}
        self.remarks: list[str] = []
        self.rows, self.ambiguity = 0, ""
        self.lines_left_out: set[int] = set()
        self.line_with_mark: dict[str, int] = {}
        with open(self.path, encoding=self.encoding) as file:
            start = Text(file, self.repairs).read_lines(CHARACTERS_SAMPLED)
        self.layout = find_layout(start, self.repairs, self.remarks)
        if (delimiter := self.layout.delimiter) != ",":
            self.repairs.add({"\t": "tabs", SPACES: "spaces"}.get(delimiter, f"'{delimiter}' as separator"))
        self.facts = [ColumnFacts() for _ in self.layout.names]
        for lines, columns in self.batches():
            self.rows += len(lines)
            for facts, cells in zip(self.facts, columns):
                shapes = shapes_of(cells)
                first_places = dict(zip(reversed(shapes), range(len(shapes) - 1, -1, -1)))
                for shape, count in collections.Counter(shapes).items():
                    self.learn_shape(facts, shape, count, lines[first_places[shape]], cells[first_places[shape]])
        require(self.rows, "it has no rows of data")

    def learn_shape(self, facts: ColumnFacts, shape: str, count: int, line: int, cell: str) -> None:
        readings = {mark: number for mark in ".," if (number := as_number(shape, mark))}
        facts.is_empty = facts.is_empty and not shape
        for mark in ".,":
            if mark in readings:
                facts.numbers[mark] += count
            elif not is_missing(cell):
                facts.first_text.setdefault(mark, f"'{abridged(cell, 30)}' on line {line}")
        if len(readings) == 1:
            self.line_with_mark.setdefault(next(iter(readings)), line)
        # Among commas and tabs, "1.234" is what programs write.
        elif len(set(readings.values())) > 1 and ("," in shape or self.layout.delimiter == ";"):
            self.ambiguity = self.ambiguity or f"line {line} has {cell}"
        if len(facts.first_text) < 2:
            facts.examples.setdefault(shape, (line, cell))
        if any(character in shape for character in '\\"\n'):
            self.repairs.add("quotes, backslashes or line ends in cells escaped")

    def batches(self) -> Iterator[Batch]:
        """The rows of data, each with one cell for each name."""
        with open(self.path, encoding=self.encoding) as file:
            text = Text(file, self.repairs)
            while True:
                first = text.next_line
                if not (piece := text.read_lines(CHARACTERS_AT_ONCE)):
                    return
                if first >= self.layout.first_line and (columns := self.plain_columns(piece)):
                    yield range(first, text.next_line), columns
                    continue
                rows = list(
                    filter(self.is_data, rows_in(piece, self.layout.delimiter, self.repairs, first, text.read_lines))
                )
                if rows:
                    yield [row.line for row in rows], list(map(list, zip(*map(self.fitted, rows))))

    def plain_columns(self, piece: str) -> list[list[str]]:
        """The quick way for lines that all start with a number and have the right count of bare cells, or else none."""
        delimiter, width = self.layout.delimiter, len(self.layout.names)
        special = '"(' + ("" if delimiter == SPACES else " \t".replace(delimiter, ""))
        if not self.layout.is_numeric(0) or width != len(self.layout.columns) or any(one in piece for one in special):
            return []
        cells = piece.replace("\n", f"{delimiter}\0{delimiter}").split(None if delimiter == SPACES else delimiter)
        count = piece.count("\n")
        if cells[width :: width + 1] != ["\0"] * count or len(cells) - count * (width + 1) > 1:
            return []
        columns = [cells[at : count * (width + 1) : width + 1] for at in range(width)]
        return columns if all(map(is_number, set(shapes_of(columns[0])))) else []

    def is_data(self, row: Row) -> bool:
        if row.is_comment and (row.line < self.layout.first_line or not self.layout.is_data_despite_its_mark(row)):
            self.repairs.add("comment lines left out")
            return False
        if row.line < self.layout.first_line:
            return False
        if self.layout.is_numeric(0) and is_number(row.cells[0]):
            return True
        if row.cells == self.layout.header:
            self.repairs.add("a header that comes again, as after a restart, left out")
            return False
        may_be_totals = row.cells[0].lower() in TOTALS
        if kind := self.kind_other_than_data(row, may_be_totals):
            self.lines_left_out.add(row.line)
            told = f"the {kind} on line {row.line} left out: {abridged(row.text)}"
            self.repairs.add(told if len(self.lines_left_out) <= MOST_REMARKS else "more such lines left out")
        elif (may_be_totals or len(row.cells) == 1 < len(self.layout.columns)) and len(self.remarks) < MOST_REMARKS:
            role = "totals" if may_be_totals else "a note"
            self.remark(f"line {row.line} is kept, though it may be {role}: {abridged(row.text)}")
        return not kind

    def kind_other_than_data(self, row: Row, may_be_totals: bool) -> str:
        layout = self.layout
        if row.line <= layout.first_line + 1:
            numeric = [cell for at, cell in enumerate(row.cells) if layout.is_numeric(at)]
            are_dashes = all(cell in ("", "-") for cell in row.cells)
            if all(is_unit(cell) or is_missing(cell) for cell in numeric) and (
                are_dashes or any(map(is_unit, numeric))
            ):
                return "units"
        if may_be_totals and layout.is_numeric(0):
            return "totals"
        texts = [at for at, cell in enumerate(row.cells) if not is_missing(cell)]
        fits = any((at < len(layout.columns) and not layout.is_numeric(at)) or is_value(row.cells[at]) for at in texts)
        return "text" if row.text == "```" or (texts and not fits and len(layout.columns) > 1) else ""

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def fitted(self, row: Row) -> list[str]:
        cells, width = row.cells, len(self.layout.columns)
        if any(cells[width:]):
            count = max(at for at, cell in enumerate(cells, 1) if cell)
            raise DataError(
                f"line {row.line} has {counted(count, 'value')} where the header has {width}; quote the values that "
                "hold the separator, or save with semicolons"
            )
        if len(cells) != width:
            self.repairs.add("short rows filled up" if len(cells) < width else "empty columns left out")
            cells = (cells + [""] * width)[:width]
        if width == len(self.layout.names):
            return cells
        self.repairs.add("vectors split into their components")
        split = []
        for cell, column in zip(cells, self.layout.columns):
            count = column.components
            parts = [cell] * count if count == 1 or is_missing(cell) else kinds.components_of(cell)
            if len(parts) != count:
                raise DataError(f"line {row.line} has '{abridged(cell)}' where others have a vector of {count} numbers")
            split += parts
        return split

    def choose_decimal_mark(self) -> str:
        lines, remedy = self.line_with_mark, "set decimal to point or comma"
        if len(lines) == 2:
            raise DataError(f"line {lines[',']} has a decimal comma, and line {lines['.']} a decimal point; {remedy}")
        require(
            lines or not self.ambiguity,
            f"{self.ambiguity}, which may hold a decimal mark or a thousands mark; {remedy}",
        )
        return next(iter(lines), ".")

    def name_columns(self) -> dict[int, str]:
        """The names of the columns that are kept, by their indices."""
        names: dict[int, str] = {}
        for at, (name, facts) in enumerate(zip(self.layout.names, self.facts)):
            if not name and facts.is_empty:
                self.repairs.add("empty columns left out")
                continue
            if not name or name in names.values():
                name = f"{name or 'Column'} {at + 1}"
                self.repairs.update(["columns without a name of their own are numbered"] * bool(self.layout.header))
            if self.mark in facts.first_text and 2 * facts.numbers[self.mark] > self.rows:
                self.remark(f"column {name} is text because of {facts.first_text[self.mark]}")
            if escaped(name).strip('"') != name:
                self.repairs.add("quotes, backslashes or line ends in cells escaped")
            names[at] = name
        return names

    def note_repairs_of(self, facts: ColumnFacts) -> None:
        examples = [] if self.mark in facts.first_text else list(facts.examples.values())
        for _, cell in examples:
            if is_missing(cell):
                self.repairs.add("missing values are NaN")
            elif as_number(cell, self.mark) != cell:
                self.repairs.add(
                    "decimal commas" if self.mark == "," else "plus signs, thousands marks or Fortran's exponents"
                )
        bare = next(((line, cell) for line, cell in examples if kinds.BARE_EXPONENT.fullmatch(cell)), None)
        if bare and len(self.remarks) < 2 * MOST_REMARKS:
            self.remark(f"on line {bare[0]}, {kinds.describe_bare_exponent(bare[1])}")

    def cleaned(self, facts: ColumnFacts, cells: list[str]) -> list[str]:
        if self.mark in facts.first_text:
            return list(map(escaped, cells))
        if all(as_number(shape, self.mark) == shape.replace(self.mark, ".") for shape in facts.examples):
            return cells if self.mark == "." else "\0".join(cells).replace(",", ".").split("\0")
        return [as_number(cell, self.mark) or "nan" for cell in cells]

    def write(self, file: TextIO) -> None:
        """With commas, decimal points and one header line."""
        repairs, self.repairs = self.repairs, set()  # The second pass finds nothing new.
        file.write(",".join(map(escaped, self.names.values())) + "\n")
        for _, columns in self.batches():
            file.write("\n".join(map(",".join, zip(*(self.cleaned(self.facts[at], columns[at]) for at in self.names)))))
            file.write("\n")
        self.repairs = repairs


def escaped(text: str) -> str:
    """ParaView's reader does not know CSV's doubled quotes and quoted line ends, but it knows escapes."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{text}"' if "," in text else text
