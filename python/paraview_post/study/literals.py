"""Finds what was typed for a task's original case. Its paths and its time are replaced, and nothing else."""

import ast
import os
import pathlib
import re
from typing import Any, Callable, Iterator

Answer = dict[str, Any]
TIMES = ("AnimationTime", "ViewTime", "Time")
POSITIONS = (
    "Origin Center Point1 Point2 CameraPosition CameraFocalPoint CameraParallelScale point line plane box".split()
)
CAMERA_SETTERS = ("SetPosition", "SetFocalPoint", "SetParallelScale")
SAVING = ("SaveScreenshot", "SaveAnimation", "post.figure")


def with_replacements(code: str, replacements: list[tuple[ast.expr, str]]) -> str:
    """All else keeps its layout and its comments."""
    data = code.encode()
    starts = [0, *(line.end() for line in re.finditer(rb"\r\n|\n|\r", data))]
    for node, text in sorted(replacements, key=lambda pair: (pair[0].lineno, pair[0].col_offset), reverse=True):
        start, end = (
            starts[node.lineno - 1] + node.col_offset,
            starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0),
        )
        data = data[:start] + text.encode() + data[end:]
    return data.decode()


def text_of(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def with_parents(node: ast.AST) -> Iterator[tuple[ast.AST, ast.expr]]:
    """The expressions in it. An f-string is one, since older Pythons misplace its parts."""
    for child in ast.iter_child_nodes(node):
        yield from [(node, child)] if isinstance(child, ast.expr) else ()
        yield from () if isinstance(child, ast.JoinedStr) else with_parents(child)


def is_key_or_label(parent: ast.AST, node: ast.expr) -> bool:
    """Then a bare name is no path, even if a file has that name."""
    if isinstance(parent, ast.keyword):
        return parent.arg in ("name", "label", "title", "registrationName", "Text")
    if isinstance(parent, ast.Assign):
        return any(isinstance(target, ast.Attribute) and target.attr in ("Text", "Title") for target in parent.targets)
    if isinstance(parent, ast.Call):
        return getattr(parent.func, "attr", getattr(parent.func, "id", "")) in (
            "get",
            "result",
            "FindSource",
            "set_title",
            "title",
        )
    return isinstance(parent, (ast.Subscript, ast.Compare)) or isinstance(parent, ast.Dict) and node in parent.keys


class Paths:
    """Turns a path into the original case into one into any case."""

    def __init__(self, like: str, working_folder: str, shared: list[str], variable: str) -> None:
        self.like, self.working_folder, self.shared, self.variable = (
            pathlib.Path(like),
            working_folder,
            shared,
            variable,
        )
        self.home = self.like if self.like.is_dir() else self.like.parent

    def field(self, attribute: str = "") -> ast.expr:
        return ast.FormattedValue(ast.parse(self.variable + attribute, mode="eval").body, -1, None)

    def parts_of_name(self, name: str) -> list[ast.expr]:
        """A file in the case may be named after it. A solver names its output after its input, as in sim_out.e."""
        stems = {".name": self.like.name, ".stem": self.like.stem, ".parent.name": self.like.parent.name}
        stems[".stem.rpartition('_')[0]"] = "" if self.like.is_dir() else self.like.stem.rpartition("_")[0]
        for attribute, stem in list(stems.items())[: 1 if self.like.is_dir() else None]:
            if (
                stem
                and re.match(re.escape(stem) + r"($|[._])", name)
                and (attribute.endswith(("name", "stem")) or not stem.isalpha())
            ):
                return [self.field(attribute), ast.Constant(name[len(stem) :])]
        return [ast.Constant(name)]

    def parts_of(self, text: str, may_be_bare: bool) -> list[ast.expr]:
        """Empty for a text that is no such path."""
        if not text or "\n" in text or "\0" in text:
            return []
        path = pathlib.Path(os.path.normpath(os.path.join(self.working_folder, os.path.expanduser(text))))
        is_path = "/" in text or os.sep in text or (may_be_bare and text != "." and os.path.exists(path))
        if not is_path or not path.is_relative_to(self.home) or any(map(path.is_relative_to, self.shared)):
            return []
        parts: list[ast.expr] = [self.field("" if self.like in (path, self.home) else ".parent")]
        for name in () if path == self.like else path.relative_to(self.home).parts:
            parts += [ast.Constant("/"), *self.parts_of_name(name)]
        # The working folder moves along with the case, so a path from there only changes if it has the case's name.
        follows_by_itself = pathlib.Path(self.working_folder).is_relative_to(self.home) and not os.path.isabs(
            os.path.expanduser(text)
        )
        if (
            follows_by_itself
            and path != self.like
            and not any(isinstance(part, ast.FormattedValue) for part in parts[1:])
        ):
            return []
        return parts + [ast.Constant("/")] * text.endswith(("/", os.sep))

    def replacement(self, parent: ast.AST, node: ast.expr) -> str | None:
        first, *rest = node.values if isinstance(node, ast.JoinedStr) and node.values else [node]
        parts = self.parts_of(text_of(first) or "", not rest and not is_key_or_label(parent, node))
        return ast.unparse(ast.JoinedStr([*parts, *rest])) if parts else None


def is_a_time(parent: ast.AST, node: ast.expr) -> bool:
    if isinstance(parent, ast.Assign):
        return any(isinstance(target, ast.Attribute) and target.attr in TIMES for target in parent.targets)
    if isinstance(parent, ast.Call):
        return getattr(parent.func, "attr", getattr(parent.func, "id", "")) == "UpdatePipeline" and parent.args[:1] == [
            node
        ]
    return isinstance(parent, ast.keyword) and parent.arg == "time"


def rewritten(code: str, change: Callable[[ast.AST, ast.expr], str | None]) -> str:
    """Also within the code that it hands to `exec` or `replay.attempt`. Code that is not valid stays as it is."""
    try:
        module = ast.parse(code)
    except SyntaxError:
        return code
    replacements = []
    for parent, node in with_parents(module):
        is_code = isinstance(parent, ast.Call) and ast.unparse(parent.func) in ("exec", "replay.attempt")
        inner = text_of(node) if is_code else None
        if (
            text := (repr(new) if (new := rewritten(inner, change)) != inner else None)
            if inner
            else change(parent, node)
        ):
            replacements.append((node, text))
    return with_replacements(code, replacements)


def for_any_case(code: str, original: Answer, time: float | None, last_time: float | None) -> str:
    """`time` is the one at which the task's results were taken, and `last_time` is the original's last."""
    paths = Paths(**original)

    def change(parent: ast.AST, node: ast.expr) -> str | None:
        value = node.value if isinstance(node, ast.Constant) else None
        if type(value) in (int, float) and value in (time, last_time) and is_a_time(parent, node):
            return f"chosen_time({value!r}{', is_last=True' * (value == last_time)})"
        return paths.replacement(parent, node)

    return rewritten(code, change)


def without_saving_figures(code: str) -> str:
    try:
        module = ast.parse(code)
    except SyntaxError:
        return code
    calls = (node.value for node in ast.walk(module) if isinstance(node, ast.Expr))
    return with_replacements(
        code,
        [(one.func, "skip_draft") for one in calls if isinstance(one, ast.Call) and ast.unparse(one.func) in SAVING],
    )


def is_typed(node: ast.AST) -> bool:
    kinds = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.Load)
    return all(
        isinstance(part, kinds) and not isinstance(getattr(part, "value", 0), (str, type(None)))
        for part in ast.walk(node)
    )


def typed_for_original(task: str, like: str) -> Answer:
    """Its positions, such as "Origin = [0, 0, 5] (line 12)", and the places where it looks something up by its name."""
    original = pathlib.Path(like)
    positions, names = [], []
    for parent, node in with_parents(ast.parse(task)):
        targets = [getattr(target, "attr", "") for target in getattr(parent, "targets", [])] + [
            getattr(parent, "arg", "")
        ]
        if (name := next((one for one in targets if one in POSITIONS), None)) and is_typed(node):
            positions.append(f"{name} = {ast.unparse(node)[:60]} (line {node.lineno})")
        elif (
            isinstance(node, ast.Call)
            and getattr(node.func, "attr", "") in CAMERA_SETTERS
            and all(map(is_typed, node.args))
        ):
            positions.append(f"{ast.unparse(node)[-60:]} (line {node.lineno})")
        is_lookup = (
            isinstance(parent, (ast.Subscript, ast.Compare))
            or getattr(getattr(parent, "func", None), "attr", "") == "get"
        )
        if like and is_lookup and text_of(node) in (original.name, original.stem, original.parent.name):
            names.append([text_of(node), node.lineno])
    return {"typed_positions": positions, "typed_names": names}
