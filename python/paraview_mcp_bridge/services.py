"""The functions that the engine calls."""

import functools
from json import dumps, loads  # By name, so that a step which patches json cannot break the next.
from typing import Any, Callable

from paraview import servermanager, simple
from paraview_post import events
from paraview_post.source import strings_in
from paraview_post.study import literals

from . import (
    code_facts,
    compat,
    current_step,
    figures,
    host,
    lookups,
    models,
    namespace,
    opening,
    patches,
    queries,
    recipe,
    reference,
    results,
    runner,
    saved_figures,
    saving,
    scripts,
    stopping,
    system,
    wrappers,
)


def on_view_drawn(view: Any) -> None:
    results.note_view_drawn(view)
    if view.IsA("vtkSMRenderViewProxy"):
        saved_figures.judge_panel(view)


def on_opened(source: Any, reader: str, other_readers: Callable[[], list[str]], notes: list[str]) -> None:
    if current_step.is_running():
        opening.describe(source, reader, other_readers, notes)
    else:
        events.print_notes(source, reader, other_readers, notes)


events.progress = host.check_progress
events.view_drawn = on_view_drawn
events.movie_saved = figures.add_frames
events.data_used = results.note_data_used
events.answered = results.note_answer
events.keeps_evidence = True
events.results = results.known
events.concluded = results.conclude
events.pattern_used = lookups.note
events.files_used = results.note_files_used
events.named = results.note_value
events.opened = on_opened
events.unwatched = opening.unwatched
events.folder_for_copies = opening.folder_for_copies
events.copy_made = opening.note_copy
events.pvpython = opening.pvpython
events.take_prepared = opening.take_prepared
patches.install()
system.on_fork(in_child=host.disown)
system.on_fork(in_child=current_step.end)

_namespace = namespace.shared
_run: runner.Run | None = None

array_statistics = queries.statistics
describe_function = reference.describe
fingerprint_of_points = queries.fingerprint_of_points
first_hit = queries.first_hit
first_values = queries.first_values
list_functions = reference.entries
measure = queries.measure
nudge = stopping.nudge
outlines = models.outlines
percentiles = queries.percentiles
prepare_opening = opening.prepare
reset_namespace = _namespace.reset
risky_lines = functools.partial(code_facts.risky_lines, variables=_namespace.values)
run_script = scripts.run
without_saving_figures = literals.without_saving_figures
take_results = results.take
unrepeatable_name = code_facts.unrepeatable_name


def for_any_case(code: str, original: dict[str, Any], time: float | None) -> str:
    times = strings_in(simple.GetTimeKeeper().SMProxy, "TimestepValues")
    return literals.for_any_case(code, original, time, float(times[-1]) if times else None)


def dispatch(function: Callable[..., object], arguments: str) -> bytes:
    text = dumps(function(**loads(arguments)), ensure_ascii=False)
    return text.encode(errors="replace")


def run(
    code: str,
    step: int,
    arguments: dict[str, Any] | None,
    may_be_taken_back: bool,
    judges_figures: bool,
    starts_task: bool,
    is_recipe: bool,
    departed: list[tuple[int, int]],
) -> dict[str, Any]:
    global _run
    saved_figures.begin(judges_figures)
    saving.keeps_widgets = False
    wrappers.retire_departed(departed)
    _run = runner.Run(_namespace, step, arguments or {}, may_be_taken_back, starts_task)
    recipe.begin(is_recipe)
    result = _run.execute(code)
    if not servermanager.vtkSMProxyManager.GetProxyManager().GetActiveSession():
        result["hints"].append("The step left ParaView without a server, so a built-in one was started.")
    compat.ensure_connected()
    return result


def finish_abandoned_run() -> dict[str, Any]:
    """After a C++ exception has skipped the rest of `run`."""
    assert _run
    return _run.finish(None)


def prepare_for_restore(departed: list[tuple[int, int]]) -> None:
    wrappers.retire_departed(departed)
    _namespace.note_cameras(_namespace.own())


def follow_scene(
    departed: list[tuple[int, int]], leaving: list[tuple[int, list[str]]], entering: list[int], as_step: int
) -> dict[str, list[str]]:
    compat.ensure_connected()
    wrappers.retire_departed(departed)
    wrappers.revive_returned()
    return _namespace.follow(leaving, entering, as_step)


def take_back(departed: list[tuple[int, int]], step: int, variables: list[str]) -> list[str]:
    """For the step that has just run. Gives what stays changed."""
    global _run
    way_back, _run = _run and _run.way_back, None
    resized = follow_scene(departed, [(step, variables)], [], 0)["changed_inside"]
    return way_back.take(step) if way_back else [f"what changed inside {name}" for name in resized]


def take_script() -> str:
    compat.ensure_connected()
    return scripts.take()
