"""How a table is laid out, going by its first rows: its delimiter, its header, and what its columns hold."""

import collections
import dataclasses
import re

from ...errors import require
from ...wording import counted
from .cells import components_of, is_missing, is_number, is_unit, is_value
from .rows import SPACES, Repairs, Row, cells_of, rows_in

ROWS_SAMPLED = 500
TECPLOT_NAMES = re.compile(r'(?:^|\s)VARIABLES\s*=\s*((?:"[^"\n]*"[\s,]*)+|.*?(?=\bZONE\b|$))', re.I | re.M)


@dataclasses.dataclass
class Column:
    components: int = 1  # A vector in parentheses has more.
    is_numeric: bool = False


@dataclasses.dataclass
class Layout:
    delimiter: str
    first_line: int = 0  # The line at which the data begins.
    header: list[str] = dataclasses.field(default_factory=list)  # The cells of the row that has the names, if any has.
    columns: list[Column] = dataclasses.field(default_factory=list)
    names: list[str] = dataclasses.field(default_factory=list)  # One for each component, or "" where the file has none.

    def is_numeric(self, column: int) -> bool:
        return column < len(self.columns) and self.columns[column].is_numeric

    def is_data_despite_its_mark(self, row: Row) -> bool:
        """Whether a line that starts with # or % is a row all the same, as "#1,2.5" is."""
        if self.delimiter == SPACES or not 1 < len(row.cells) == len(self.columns) or row.text.strip()[1] == " ":
            return False
        return is_missing(row.cells[0]) or (not self.is_numeric(0) and (has_value(row) or row.line > self.first_line))


def sample_of(text: str, delimiter: str) -> tuple[list[Row], list[Row]]:
    """The first rows, and the comments among them."""
    rows: list[Row] = []
    comments: list[Row] = []
    for row in rows_in(text, delimiter, set()):
        (comments if row.is_comment else rows).append(row)
        if len(rows) == ROWS_SAMPLED:
            break
    return rows, comments


def usual_width(rows: list[Row]) -> tuple[int, int]:
    """The most common number of cells in a row, and how many rows have it. Titles have one cell, so 1 comes last."""
    counts = collections.Counter(len(row.cells) for row in rows)
    return max(counts.items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]), default=(0, 0))


def has_value(row: Row) -> bool:
    return any(map(is_value, row.cells))


def has_only_values(row: Row) -> bool:
    return all(is_value(cell) or is_missing(cell) for cell in row.cells)


def has_spaced_numbers(row: Row) -> bool:
    """As in "0.1<tab>1 2 3", where a tab only sets groups apart."""
    parts = cells_of(row.text, SPACES)
    return not all(map(is_value, row.cells)) and len(parts) > len(row.cells) and all(map(is_value, parts))


def choose_delimiter(text: str) -> str:
    """On a tie the comma loses, since it may be a decimal mark. Spaces count only where nothing else does."""
    best, best_count = ",", 0
    for candidate in ("\t", ";", "|", ",", SPACES):
        if best_count and candidate == SPACES or candidate not in text + SPACES:
            continue
        rows, _ = sample_of(text, candidate)
        width, count = usual_width(rows)
        if width < 2 or 2 * count < len(rows) or count <= best_count:
            continue
        if candidate == "\t" and has_spaced_numbers(rows[len(rows) // 2]):
            continue
        if candidate != SPACES or any(is_value(row.cells[-1]) for row in rows[len(rows) > 1 :]):
            best, best_count = candidate, count
    return best


def find_top(rows: list[Row]) -> int:
    """The index of the header, or of the first row of data. Whatever is above it is a title."""
    width, _ = usual_width(rows)
    fullest = max(row.filled for row in rows if len(row.cells) == width)
    is_data = [len(row.cells) == width and has_value(row) for row in rows]
    top = next(at for at, row in enumerate(rows) if row.filled >= max(fullest - 1, min(fullest, 2)) or is_data[at])
    data = next((at for at in range(top, len(rows)) if is_data[at]), top)
    for at in range(top, data):
        if rows[at].filled > rows[top].filled or (fullest == 1 and at + 1 == data):
            top = at
    return top


def looks_like_data(row: Row, following: list[str]) -> bool:
    """Whether it has numbers where the next row has, other than years or a count, which can well be names."""
    if not has_value(row) or has_only_values(row):
        return has_value(row)
    pairs = zip(row.cells, following)
    if len(following) < len(row.cells) or any(
        is_value(a) != is_value(b) and not is_missing(a) and not is_missing(b) for a, b in pairs
    ):
        return False
    numbers = list(filter(is_value, row.cells))
    return numbers[:2] not in (["0", "1"], ["1", "2"]) and not all(re.fullmatch(r"(19|20)\d\d", n) for n in numbers)


def names_in(line: str, delimiter: str, counts: tuple[int, int]) -> list[str]:
    """The first way to split a line that gives one of these numbers of names. It gives none if no way does."""
    words = cells_of(line, SPACES)
    with_units: list[str] = []  # "T (K)" is one name.
    for word in words:
        if with_units and is_unit(word) and word[0] in "([":
            with_units[-1] += " " + word
        else:
            with_units.append(word)
    padded = list(filter(None, cells_of(line.replace("  ", "\t"), "\t")))
    ways = cells_of(line, delimiter), words, with_units, padded, cells_of(line, ",")
    return next((names for names in ways if len(names) in counts), [])


def without_mark(comment: Row, delimiter: str) -> str:
    text = comment.text.strip()
    second = text[1:2]
    is_part_of_a_name = delimiter != SPACES and (second == delimiter or (text[0] == "%" and second not in " %"))
    return text if is_part_of_a_name else text.lstrip("#%").strip()


def names_in_comments(comments: list[Row], layout: Layout, counts: tuple[int, int]) -> list[str]:
    texts = (without_mark(row, layout.delimiter) for row in reversed(comments) if row.line < layout.first_line)
    lines = [text for text in texts if re.search(r"\w", text)][:2]
    for at, line in enumerate(lines):
        names = names_in(line, layout.delimiter, counts)
        are_units = at + 1 < len(lines) and all(is_unit(name) and len(name) > 2 for name in names)
        if not names or are_units or " : " in line or " = " in line or all(map(is_value, names)):
            continue
        if at == 1 and len(names) > 1 and is_number(names[1]) and len(lines[0].split()) == 1:
            return [lines[0], *(f"{names[0]} {name}" for name in names[1:])]  # OpenFOAM's "Probe 0 1" over "Time".
        return names
    return []


def names_of_components(name: str, count: int) -> list[str]:
    """The name U gives U_x, U_y and U_z, and "forces(pressure viscous)" gives forces_pressure_x and so on."""
    if count == 1 or not name:
        return [name] * count
    stem, _, parts = name.partition("(")
    vectors = [f"{stem}_{part}" for part in re.findall(r"\w+", parts)]
    if 3 * len(vectors) != count or count == 3:
        vectors = [name]
    if count > 3 * len(vectors):
        return [f"{name}_{at}" for at in range(count)]
    return [f"{vectors[at // 3]}_{'xyz'[at % 3]}" for at in range(count)]


def describe_columns(rows: list[Row], width: int) -> list[Column]:
    with_values = list(filter(has_value, rows))
    columns = []
    for at in range(width):
        cells = [row.cells[at] for row in with_values if at < len(row.cells) and not is_missing(row.cells[at])]
        values = sum(map(is_value, cells))
        components = max((len(components_of(cell)) for cell in cells), default=0)
        columns.append(Column(max(components, 1), values > 0 and 2 * values >= len(cells)))
    return columns


def tecplot_names(text: str, rows: list[Row]) -> tuple[list[str], int]:
    """The names in a header such as `VARIABLES="X mm", "Y mm"`, and the index of the first row below it."""
    first = next((at for at, row in enumerate(rows) if has_value(row) and has_only_values(row)), 0)
    match = TECPLOT_NAMES.search("\n".join(text.split("\n", rows[first].line)[: rows[first].line - 1]))
    names = re.findall(r'"([^"]*)"', match[1]) or re.findall(r"[^\s,]+", match[1]) if match else []
    return (names, first) if len(names) == rows[first].filled else ([], 0)


def find_layout(text: str, repairs: Repairs, remarks: list[str]) -> Layout:
    """`text` is the start of the table. `remarks` gets what is in doubt."""
    layout = Layout(choose_delimiter(text))
    rows, comments = sample_of(text, layout.delimiter)
    require(rows, "it has no rows of data" if comments else "it is empty")
    if layout.delimiter != SPACES:  # Under a header, "#1,2.5" is a row.
        rows += [row for row in comments if row.line > rows[0].line and has_value(row) and row.text.strip()[1] != " "]
        rows.sort()
    names, above = tecplot_names(text, rows)
    above = above or find_top(rows)
    if above:
        repairs.add(f"{counted(above, 'line')} above the {'data' if names else 'header'} left out")

    top, *below = rows[above:]
    has_header = not looks_like_data(top, below[0].cells if below else [])
    data = below if has_header else [top, *below]
    require(data, "it has no rows of data")
    if has_value(top) and not has_only_values(top):
        role = "the header" if has_header else "data"
        remarks.append(f"line {top.line} has both text and numbers, and is taken for {role}")
    layout.first_line, layout.header = top.line + has_header, top.cells * has_header

    layout.columns = describe_columns(data, usual_width(data)[0])
    counts = len(layout.columns), sum(column.components for column in layout.columns)
    if has_header:
        if layout.delimiter == SPACES or counts[0] != counts[1]:
            names = names_in(top.text, layout.delimiter, counts)
        if not names:  # Rows may be shorter than the header, but not longer.
            names, layout.columns = top.cells, describe_columns(data, len(top.cells))
    elif not names:
        names = names_in_comments(comments, layout, counts)
        repairs.add("the names are taken from a comment" if names else "no header, so the columns are numbered")
    names = names + [""] * (len(layout.columns) - len(names))
    if len(names) == len(layout.columns):
        names = [part for name, one in zip(names, layout.columns) for part in names_of_components(name, one.components)]
    layout.names = names
    return layout


def looks_like_table(text: str) -> bool:
    """Whether the start of a file is mostly rows of numbers."""
    rows = [] if "\0" in text else sample_of(text, choose_delimiter(text))[0]
    width, _ = usual_width(rows)
    return bool(rows) and 2 * sum(len(row.cells) == width and has_value(row) for row in rows) >= len(rows)
