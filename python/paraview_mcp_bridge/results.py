"""Collects the values that a step names and the files that it saves, each with what it came from."""

import ast
import dataclasses
import functools
import operator
import os
import sys
import types
import weakref
from typing import Any, Callable

from paraview import servermanager, simple
from paraview_post import events
from paraview_post.results import evidence_in
from paraview_post.where_data_is import are_files_here

from . import current_step, figures, host, origins, outputs
from .namespace import Namespace

MOST_RESULTS = 1000  # In one step.


@dataclasses.dataclass
class Found:
    fields: dict[str, Any]
    marks: list[int]
    # For a value that Python computed, the line that named it. It then also rests on that line's variables.
    line: int | None = None
    is_plot: bool = False
    answers_before: int = dataclasses.field(default_factory=lambda: len(_answers))


_found: dict[str, Found] = {}
_marks_by_line: list[tuple[int, int]] = []
_answers: list[origins.Answered] = []
_drawn_views: list[int] = []
_views_of_plots: "weakref.WeakKeyDictionary[Any, list[int]]" = weakref.WeakKeyDictionary()
_code_name = ""


def begin(code_name: str) -> None:
    global _code_name
    _code_name = code_name
    _found.clear()
    _marks_by_line.clear()
    _answers.clear()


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


def note_answer(answer: dict[str, Any]) -> None:
    if current_step.is_running():
        evidence = {key: answer[key] for key in ("measured", "caveats", "solver_value") if key in answer}
        _answers.append(origins.Answered(running_line(), evidence))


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
        add(fields["name"], Found(fields, [mark(sources)], None if sources else running_line()))


def note_file(path: Any, marks: list[int], line: int | None = None, is_plot: bool = False, shown: str = "") -> None:
    name = os.path.basename(os.fsdecode(path))
    if os.path.isfile(file := os.path.abspath(shown or os.fsdecode(path))):
        add(file, Found({"name": name, "path": file}, marks, line, is_plot))


def save_view(original: Callable[..., Any], filename: Any, viewOrLayout: Any = None, *rest: Any, **params: Any) -> Any:
    outcome = original(filename, viewOrLayout, *rest, **params)
    target = viewOrLayout or params.get("view") or params.get("layout") or simple.GetActiveView()
    path = os.fsdecode(filename)
    if original.__name__ == "SaveAnimation":  # Its first frame stands for all.
        path = outputs.of_animation(path, params.get("scene") or simple.GetAnimationScene(), params)[0]
    current_step.attempt(lambda: note_file(filename, [mark(figures.views_in(target))], shown=path))
    return outcome


def export_view(filename: Any, view: Any = None, *_: Any, **__: Any) -> None:
    note_file(filename, [mark([view or simple.GetActiveView()])])


def note_writer(proxy: Any, *_: Any, **__: Any) -> None:
    if proxy.SMProxy.IsA("vtkSMWriterProxy") and proxy.SMProxy.GetProperty("FileName"):
        source = servermanager.vtkSMPropertyHelper(proxy.SMProxy, "Input").GetAsProxy()
        note_file(outputs.of_writer(proxy.SMProxy)[0], [mark([source])])


def note_view_drawn(view: Any) -> None:
    if current_step.is_running():
        _drawn_views.append(mark([view]))


def note_plot(figure: Any, fname: Any, *_: Any, **params: Any) -> None:
    if not isinstance(fname, (str, os.PathLike)):
        return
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
    if found.line is None:
        return found.fields | {"marks": [[one] for one in found.marks]}
    earlier = [one for one in statements if one.last_line < found.line]
    later = statements[len(earlier) :]
    # Of several statements on one line, it is the one that spells the result's name.
    own = [one for one in later if one.last_line == found.line and found.fields["name"] in one.texts] or later
    feeding = own[:1] + [one for one in earlier if found.is_plot and one.uses_matplotlib]
    return found.fields | computed_from(feeding, found.marks) | evidence_in(answers_behind(found, feeding))


def answers_behind(found: Found, statements: list[origins.Statement]) -> list[dict[str, Any]]:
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
        statements = origins.trace(module, step, namespace, _marks_by_line, _answers, lambda: mark([]))
    taken = {
        "results": [describe(found, statements) for found in _found.values()],
        "origin": computed_from(statements, []),
    }
    begin("")
    return taken
