"""Reads OpenFOAM's dictionaries and fields. It runs none of their code: what depends on that is None."""

import copy
import pathlib
import re
from typing import Any

import numpy

from . import files

Entries = dict[str, Any]
TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\#\{.*?\#\}|"(?:\\.|[^"\\])*"|\$\{[^}]*\}|[{}()\[\];]"""
    r"""|[A-Za-z][^\s{}()\[\];"]*\([^\s{};]*\)|(?:[^\s{}()\[\];"/]|/(?![/*]))+""",
    re.DOTALL,
)
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan|inf)")
LIST = re.compile(rb"List<(\w+)>\s*(\d+)\s*\(")
WIDTHS = {b"vector": 3, b"symmTensor": 6, b"tensor": 9, b"scalar": 1, b"sphericalTensor": 1, b"label": 1}
SI_UNITS = {("m^2/s",), ("kg/m^3",), ("m/s",), ("s",), ("m",)}
MOST_NESTED_FILES = 10


def without_long_lists(data: Any) -> tuple[str, list[Any]]:
    """Each list becomes a word such as @0, which is its index. Those of a field's cells are skipped."""
    header = bytes(data[:2048])
    is_binary, boundary = bool(re.search(rb"format\s+binary", header)), data.rfind(b"\nboundaryField")
    order = ">" if b"MSB" in header else "<"
    lists: list[Any] = []
    pieces, at = [], 0
    while found := LIST.search(data, at):
        count, width, start = int(found[2]), WIDTHS.get(found[1]), found.end()
        pieces.append(data[at : found.start()] + b"@%d" % len(lists))
        if start < boundary:
            at, values = data.rfind(b";", start, boundary), None
        elif is_binary and width:
            kind = ("i8" if b"label=64" in header else "i4") if found[1] == b"label" else "f8"
            number = numpy.dtype(order + ("f4" if kind == "f8" and b"scalar=32" in header else kind))
            at = start + count * width * number.itemsize + 1
            values = numpy.frombuffer(data[start : at - 1], number) if at <= len(data) else None
        else:
            at = data.find(b";", start)
            words = data[start:at].translate(None, b"()").split()
            values = numpy.array(words, float) if width and len(words) == count * width else None
        lists.append(values.reshape(count, width) if values is not None and width and width > 1 else values)
        at = at if at >= start else len(data)
    return b"".join([*pieces, data[at:]]).decode("utf-8", "replace"), lists


class Parser:
    def __init__(self, path: pathlib.Path, scopes: list[Entries], depth: int = 0) -> None:
        with files.content(path) as data:
            text, self.lists = without_long_lists(data)
        self.tokens = [token for token in TOKEN.findall(text) if not token.startswith(("//", "/*"))][::-1]
        self.path, self.scopes, self.depth = path, scopes, depth
        self.open_conditions = 0

    def peek(self) -> str:
        return str(self.tokens[-1]) if self.tokens else ""

    def take(self) -> str:
        return str(self.tokens.pop()) if self.tokens else ""

    def expanded(self, macro: str) -> Any:
        name = macro[1:].strip("{}").lstrip(":/!.")
        for scope in reversed(self.scopes):
            for words in ([name], re.split("[./]", name)):
                if (found := entry(scope, *words)) is not None:
                    return copy.deepcopy(found)
        return None

    def item(self) -> Any:
        token = self.take()
        if token == "{":
            return self.entries({})
        if token in ("(", "["):
            items = self.items()
            if self.peek() in (")", "]"):
                self.take()
            return items if token == "(" or items is None else tuple(items)
        if token[0] == "@" and token[1:].isdigit():
            return self.lists[int(token[1:])]
        if token.isdigit() and self.peek() == "{":  # Such as 8{0}, for eight zeros.
            _, value, _ = self.take(), self.item(), self.take()
            return value
        return (
            self.expanded(token) if token[0] == "$" else float(token) if NUMBER.fullmatch(token) else token.strip('"')
        )

    def items(self) -> list[Any] | None:
        """Up to the end of the list or the entry. None if code computes any of them."""
        found, has_code = [], False
        while self.peek() not in ("", ";", ")", "]", "}"):
            has_code = has_code or self.peek().startswith("#")
            found.append(self.item())
        return None if has_code else found

    def include(self, name: str, into: Entries) -> None:
        case = next((one for one in self.path.parents if (one / "system").is_dir()), self.path.parent)
        name = re.sub(r"<(system|constant)>", r"<case>/\1", name).replace("$FOAM_CASE", "<case>")
        path = files.stored(self.path.parent / name.replace("<case>", str(case)))
        if path and self.depth < MOST_NESTED_FILES:
            Parser(path, self.scopes, self.depth + 1).entries(into)

    def directive(self, word: str, into: Entries) -> None:
        self.open_conditions += word in ("#if", "#ifeq") or -(word == "#endif")
        if word in ("#include", "#includeIfPresent", "#sinclude"):
            self.include(self.take().strip('"'), into)
        elif word == "#includeFunc":
            name = self.take()
            self.include(name, into.setdefault(name, {}))
        elif word not in ("#else", "#endif") and self.tokens:
            for _ in range(2 if word == "#ifeq" else 1):
                self.item()
        if self.peek() == "(":
            self.item()

    def entries(self, into: Entries) -> Entries:
        self.scopes.append(into)
        while (key := self.take()) not in ("", "}"):
            if key.startswith("#"):
                self.directive(key, into)
            elif key.startswith("$"):
                into |= found if isinstance(found := self.expanded(key), dict) else {}
            elif self.peek() == "{" and self.take():
                earlier = into.get(key := key.strip('"'))
                into[key] = self.entries(earlier if isinstance(earlier, dict) else {})
            elif key not in (";", ")", "]"):
                values = self.items()
                is_known = values and not self.open_conditions
                into[key.strip('"')] = None if not (values and is_known) else values[0] if len(values) == 1 else values
        return self.scopes.pop()


def read(path: pathlib.Path) -> Entries:
    """A file that is not there has no entries."""
    return Parser(found, []).entries({}) if (found := files.stored(path)) else {}


def entry(entries: Any, *keys: str) -> Any:
    for key in keys:
        entries = entries.get(key) if isinstance(entries, dict) else None
    return entries


def matches(pattern: str, name: str) -> bool:
    try:
        return pattern == name or bool(re.fullmatch(pattern, name))
    except re.error:  # It is a plain name, with a bracket or the like in it.
        return False


def matching(entries: Any, name: str) -> Any:
    """The entry of that name, or else that of the last pattern which matches it."""
    entries = entries if isinstance(entries, dict) else {}
    return entries.get(name, next((entries[key] for key in reversed(entries) if matches(key, name)), None))


def words_in(value: Any) -> list[str]:
    """Those of a word, or of a list such as `2(wall plate)`."""
    return (
        [value]
        if isinstance(value, str)
        else [word for one in value for word in words_in(one)]
        if isinstance(value, list)
        else []
    )


def quantity_in(value: Any) -> Any:
    """The number, vector or array of an entry such as `uniform (1 0 0)` or `nu [0 2 -1 0 0 0 0] 1e-5`, else None."""
    if isinstance(value, list) and value and not all(isinstance(one, float) for one in value):
        if len(value) == 2 and isinstance(value[1], tuple):
            return quantity_in(value[0]) if value[1] in SI_UNITS else None
        return quantity_in(value[-1]) if isinstance(value[0], (str, tuple)) and value[0] != "table" else None
    return value if isinstance(value, (float, list, numpy.ndarray)) else None
