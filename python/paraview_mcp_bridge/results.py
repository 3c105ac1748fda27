"""Collects the values that a step names and the files that it saves, each with what it came from."""

import ast
import collections
import dataclasses
import functools
import json
import linecache
import operator
import os
import sys
import types
import weakref
from typing import Any, Callable

from paraview import servermanager
from paraview_post import events
from paraview_post.evidence import Evidence, fields_of
from paraview_post.source import Source
from paraview_post.where_data_is import are_files_here

from . import current_step, host, models, origins
from .namespace import Namespace

MOST_RESULTS = 1000  # In one step.
MOST_SKETCHES_HELD = 300


@dataclasses.dataclass
class Found:
    fields: dict[str, Any]
    marks: list[int]
    # The line that named it. A value that Python computed also rests on that line's variables.
    line: int | None = None
    is_plot: bool = False
    is_measured: bool = False  # A measurement that has a name brings its own evidence.
    answers_before: int = dataclasses.field(default_factory=lambda: len(_answers))


_found: dict[str, Found] = {}
_marks_by_line: list[tuple[int, int]] = []
_answers: list[origins.Answered] = []
_with_marks: collections.deque[Evidence] = collections.deque()
_conclusion: list[dict[str, Any]] = []
_drawn_views: list[int] = []
_views_of_plots: "weakref.WeakKeyDictionary[Any, list[int]]" = weakref.WeakKeyDictionary()
_code_name = ""


def begin(code_name: str) -> None:
    global _code_name
    _code_name = code_name
    _found.clear()
    _marks_by_line.clear()
    _answers.clear()
    _conclusion.clear()


def running_line() -> int:
    """Of the step's outermost statement."""
    frame: types.FrameType | None = sys._getframe()
    line = 0
    while frame:
        line = frame.f_lineno if frame.f_code.co_filename == _code_name else line
        frame = frame.f_back
    return line


def mark(proxies: list[Any]) -> int:
    return host.mark_scene([proxy.GetGlobalID() for proxy in proxies])


def add(identity: str, found: Found) -> None:
    _found.pop(identity, None)
    if len(_found) < MOST_RESULTS:
        _found[identity] = found
    else:
        current_step.hint(f"Only the first {MOST_RESULTS} results of a step are kept. Make the rest one table.")


def note_data_used(sources: list[Any]) -> None:
    if sources and current_step.is_running():
        _marks_by_line.append((running_line(), mark(sources)))


def note_answer(evidence: Evidence, source: Source) -> None:
    if not current_step.is_running():
        _answers.clear()
    _answers.append(origins.Answered(running_line(), evidence))
    models.note_model(evidence, source)
    _with_marks.append(evidence)
    if len(_with_marks) > MOST_SKETCHES_HELD:  # Variables keep their measurements for as long as they live.
        _with_marks.popleft().marks = None


def known() -> dict[str, dict[str, Any]]:
    if not current_step.is_running():
        raise RuntimeError("post.answer belongs to a step; run it with paraview_mcp_bridge.execute_python")
    return dict(json.loads(host.known_results())) | {identity: one.fields for identity, one in _found.items()}


def conclude(parts: list[dict[str, Any]]) -> None:
    _conclusion[:] = parts


def note_files_used(paths: list[str]) -> None:
    """The audit of a step sees what is opened, and the library reads only once what stays the same."""
    for path in paths if are_files_here() else ():
        open(path, "rb").close()


def fetch(original: Callable[..., Any], input: Any, *args: Any, **params: Any) -> Any:
    """Without a server, ParaView hands out the source's own arrays, which `p -= 100` would then change."""
    data = original(input, *args, **params)
    note_data_used([input.SMProxy])
    if data is None or servermanager.ActiveConnection.IsRemote():
        return data
    copy = data.NewInstance()
    copy.DeepCopy(data)
    return copy


def note_value(fields: dict[str, Any], sources: list[Any]) -> None:
    if not sources and not current_step.is_running():
        events.print_result(fields, sources)
    else:
        add(fields["name"], Found(fields, [mark(sources)], running_line(), is_measured=bool(sources)))


def note_file(path: Any, marks: list[int], line: int | None = None, is_plot: bool = False, shown: str = "") -> None:
    name = os.path.basename(os.fsdecode(path))
    if os.path.isfile(file := os.path.abspath(shown or os.fsdecode(path))):
        add(file, Found({"name": name, "path": file}, marks, line, is_plot))


def note_view_drawn(view: Any) -> None:
    if current_step.is_running():
        _drawn_views.append(mark([view]))


def note_plot(figure: Any, fname: Any, params: dict[str, Any]) -> None:
    # A view that was drawn twice, with an edit between, counts as it was for the last panel.
    views = _views_of_plots[figure] = _drawn_views[::-1] + _views_of_plots.get(figure, [])
    is_of_views_alone = bool(_drawn_views) and origins.package_of(figure) == "paraview_post"
    _drawn_views.clear()
    path = os.fsdecode(fname)
    path += "" if os.path.splitext(path)[1] or "format" in params else ".png"
    if is_of_views_alone:
        note_file(path, views)
    else:
        note_file(path, views + ([] if views else [mark([])]), running_line(), True)


def describe(found: Found, statements: list[origins.Statement]) -> dict[str, Any]:
    fields = found.fields | {"marks": [[one] for one in found.marks]}
    if found.line is None:
        return fields
    earlier = [one for one in statements if one.last_line < found.line]
    later = statements[len(earlier) :]
    # Of several statements on one line, it is the one that spells the result's name.
    own = [one for one in later if one.last_line == found.line and found.fields["name"] in one.texts] or later
    feeding = own[:1] + [one for one in earlier if found.is_plot and one.uses_matplotlib]
    if not found.is_measured:
        is_traced = not found.is_plot and not any(one.asks_scene for one in feeding)
        fields |= computed_from(feeding, [] if is_traced else found.marks)
        fields |= fields_of(answers_behind(found, feeding), found.fields.get("value"), found.fields.get("unit", ""))
    return fields | {"code": "\n".join(text.rstrip()[:1500] for one in own[:1] for *_, text in sorted(one.origin.code))}


def answers_behind(found: Found, statements: list[origins.Statement]) -> list[Evidence]:
    """In a loop that measures and names in turn, a result has only what was measured in its own turn."""
    answers = {one for statement in statements for one in statement.origin.answers} - set(
        _answers[found.answers_before :]
    )
    namesakes = (one for one in _found.values() if one.line == found.line and one.answers_before < found.answers_before)
    if turn := max((one.answers_before for one in namesakes), default=0):
        answers -= {
            one for one in _answers[:turn] if one.line in {own.line for own in _answers[turn : found.answers_before]}
        }
    return [one.evidence for one in sorted(answers, key=lambda one: one.number)]


def computed_from(statements: list[origins.Statement], marks: list[int]) -> dict[str, Any]:
    origin = functools.reduce(operator.or_, (one.origin for one in statements), origins.Origin())
    groups = origin.marks_by_statement() + [[one] for one in marks]
    return {"marks": groups, "suppliers": sorted(origin.steps), "computed": True}


def take(module: ast.Module | None = None, step: int = 0, namespace: Namespace | None = None) -> dict[str, Any]:
    """The results, and under `origin` what any other file that the step wrote may have come from."""
    statements = []
    if module and namespace:
        lines = linecache.getlines(_code_name)
        statements = origins.trace(module, lines, step, namespace, _marks_by_line, _answers, lambda: mark([]))
    taken = {
        "results": [describe(found, statements) for found in _found.values()],
        "origin": computed_from(statements, []),
        "answer": _conclusion[:],
    }
    begin("")
    return taken
