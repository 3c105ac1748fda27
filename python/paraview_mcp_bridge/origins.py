"""Where the values of variables come from: which steps computed them, and from which states of the scene.

It follows names through a step's statements. A proxy's only origin is its code, since it shows the present scene.
"""

import ast
import dataclasses
import itertools
import types
from typing import Any, Callable

import paraview_post as post
from paraview import servermanager
from paraview_post.evidence import Evidence

from .namespace import UNBOUND, Namespace

VARIABLES_REMEMBERED = 20_000
STATEMENTS_REMEMBERED = 12  # For each variable.
# These functions tell of all the data that they use.
TRACED = (post.measure, post.statistics, post.values, post.points, post.result, post.signal, post.convergence)
READING_METHODS = "items keys values get copy index min max mean sum round tolist argmin argmax astype".split()
PLAIN_PACKAGES = ("builtins", "math", "numpy")


@dataclasses.dataclass(eq=False)
class Answered:
    """A measurement, with the line that took it."""

    line: int
    evidence: Evidence
    number: int = dataclasses.field(default_factory=itertools.count().__next__)


@dataclasses.dataclass(frozen=True)
class Origin:
    steps: frozenset[int] = frozenset()
    # Marks of the scene, each after the first mark of its statement. Older statements count first, and within one
    # statement, such as a loop, the newest mark does.
    marks: frozenset[tuple[int, int]] = frozenset()
    answers: frozenset["Answered"] = frozenset()
    code: frozenset[tuple[int, int, str]] = frozenset()  # Statements, each after its step and its line.

    def __or__(self, other: "Origin") -> "Origin":
        code = frozenset(sorted(self.code | other.code)[-STATEMENTS_REMEMBERED:])
        return Origin(self.steps | other.steps, self.marks | other.marks, self.answers | other.answers, code)

    def marks_by_statement(self) -> list[list[int]]:
        ordered = sorted(self.marks, key=lambda pair: (pair[0], -pair[1]))
        return [[mark for _, mark in pairs] for _, pairs in itertools.groupby(ordered, key=lambda pair: pair[0])]


@dataclasses.dataclass
class Statement:
    last_line: int
    texts: set[str]
    origin: Origin
    uses_matplotlib: bool
    asks_scene: bool  # Whether it may have used any source, unseen.


_of_variables: dict[tuple[str, int], Origin] = {}


def package_of(value: object) -> str:
    """Unlike isinstance, this runs none of a step's own code."""
    kind = type(value)
    if issubclass(kind, types.ModuleType):
        return str(getattr(value, "__name__")).partition(".")[0]
    return str((value if issubclass(kind, types.FunctionType) else kind).__module__).partition(".")[0]


def is_live(value: object) -> bool:
    """Whether using it asks the scene as it is now."""
    return issubclass(type(value), servermanager.Proxy) or package_of(value) in ("paraview", "paraview_post")


def first_name_in(node: ast.AST) -> str:
    return first_name_in(node.value) if isinstance(node, (ast.Attribute, ast.Subscript)) else getattr(node, "id", "")


def only_reads(function: ast.AST, values: dict[str, Any]) -> bool:
    """Whether it is a method of a plain container or an array that leaves that as it is."""
    if not (isinstance(function, ast.Attribute) and isinstance(function.value, ast.Name)):
        return False
    return package_of(values.get(function.value.id)) in PLAIN_PACKAGES and function.attr in READING_METHODS


def changed_in_place(nodes: list[ast.AST], values: dict[str, Any]) -> set[str]:
    """The names whose method is called, or whose item or attribute is set."""
    parts: list[Any] = [node.func for node in nodes if isinstance(node, ast.Call) and not only_reads(node.func, values)]
    parts += [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    return {first_name_in(part) for part in parts if isinstance(part, (ast.Attribute, ast.Subscript))}


def may_ask_scene(nodes: list[ast.AST], values: dict[str, Any]) -> bool:
    """Whether a statement uses more than plain values, and the traced functions with their sources."""
    traced: set[ast.AST] = set()
    for call in nodes:
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            if values.get(first_name_in(call.func)) is post and getattr(post, call.func.attr, None) in TRACED:
                traced |= {call.func.value, *call.args[:1], *(keyword.value for keyword in call.keywords)}
    used = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    return any(package_of(values.get(node.id)) not in PLAIN_PACKAGES for node in used if node not in traced)


def trace(
    module: ast.Module,
    lines: list[str],
    step: int,
    namespace: Namespace,
    marks_by_line: list[tuple[int, int]],
    answers: list[Answered],
    mark_present_scene: Callable[[], int],
) -> list[Statement]:
    """Gives the origin of what each statement of the step that has just run computed, and remembers its variables'."""
    before, after = namespace.before, namespace.values
    origins: dict[str, Origin] = {}
    asks_scene: set[str] = set()
    statements = []
    for statement in module.body:
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound = {node.id for node in names if not isinstance(node.ctx, ast.Load)} | {getattr(statement, "name", "")}
        read = {node.id for node in names if isinstance(node.ctx, ast.Load) or isinstance(statement, ast.AugAssign)}
        last_line = statement.end_lineno or statement.lineno
        marks = [mark for line, mark in marks_by_line if statement.lineno <= line <= last_line]
        own = frozenset(one for one in answers if statement.lineno <= one.line <= last_line)
        code = frozenset([(step, statement.lineno, "".join(lines[statement.lineno - 1 : last_line]))])
        origin = Origin(frozenset([step]), frozenset((marks[0], mark) for mark in marks), own, code)
        # A loop or a block binds its own names before it reads them.
        for name in read - (set() if isinstance(statement, (ast.Assign, ast.AugAssign)) else bound):
            remembered = _of_variables.get((name, id(before.get(name, UNBOUND))), Origin())
            origin |= origins.get(name, remembered)
        is_unmarked = may_ask_scene(nodes, after) or bool(read & asks_scene)
        for name in bound | changed_in_place(nodes, after):
            if name in after and not issubclass(type(after[name]), types.ModuleType):
                origins[name] = Origin(code=origin.code) if is_live(after[name]) else origin
                asks_scene = asks_scene | {name} if is_unmarked and not is_live(after[name]) else asks_scene - {name}
        texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        uses_matplotlib = any(package_of(after.get(node.id)) == "matplotlib" for node in names)
        statements.append(Statement(last_line, texts, origin, uses_matplotlib, is_unmarked))

    present = mark_present_scene() if asks_scene else 0
    for name, origin in origins.items():
        _of_variables.pop((name, id(after[name])), None)
        of_scene = Origin(marks=frozenset([(present, present)])) if name in asks_scene else Origin()
        _of_variables[name, id(after[name])] = origin | of_scene
    while len(_of_variables) > VARIABLES_REMEMBERED:
        del _of_variables[next(iter(_of_variables))]
    return statements
