"""Does the jobs that `paraview-mcp` puts into a folder. Each has its own process, so none meets another's state.

A forked child of a process that has imported all and drawn nothing starts two seconds sooner than a new pvpython.
"""

import contextlib
import functools
import gc
import importlib
import json
import os
import pathlib
import runpy
import sys
import time
import traceback
from typing import Any

from ..errors import ReadError
from ..installation import installed_folders
from ..messages import Message, listening
from . import case, literals

Job = dict[str, Any]
PRELOADED = "..analysis.questions ..opening.questions ..solvers.questions .replay numpy.random paraview.catalyst.detail"

_job: Job = {}
_outcome: dict[str, Any] = {}


def describe_error(error: BaseException, task: pathlib.Path) -> str:
    """Such as "NameError: … (line 12 of task.py)"."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(task)]
    message = error.cause if isinstance(error, ReadError) else str(error)
    return f"{type(error).__name__}: {message}" + "".join(f" (line {line} of task.py)" for line in lines[-1:])


def outcome_of(running: case.Case, messages: list[Message], task: pathlib.Path) -> dict[str, Any]:
    files, readers, figures = running.files, running.readers, running.figures
    frames = {frame for some in figures.frames.values() for frame in some}
    written = sorted(
        (path for path in pathlib.Path(files.folder).rglob("[!.]*") if path.is_file()), key=os.path.getmtime
    )
    saved = [{"name": path.name, "path": str(path)} for path in written if str(path) not in frames]
    saved += [{"name": name, "path": some[0]} for name, some in figures.frames.items() if some]
    return {
        "results": [*running.results.values(), *saved],
        "hints": readers.hints,
        "caveats": running.caveats + readers.caveats,
        "messages": [one._asdict() for one in dict.fromkeys(messages)],
        "read": sorted(
            path for path in files.read | readers.read if path != str(task) and not files.is_free_to_write(path)
        ),
        "unreadable": sorted(readers.unreadable),
        "unseen_input": files.unseen_input,
        "bounds": readers.bounds,
        "time_steps": readers.most_times,
        "time_shown": figures.time,
        "own_ranges": figures.own_ranges,
        "settings": readers.settings(),
    }


def run_task() -> None:
    task, error = pathlib.Path(_job["study"], "task.py"), ""
    with open(os.path.join(_job["out"], "log.txt"), "w", encoding="utf-8", errors="replace", buffering=1) as log:
        running = case.running = case.Case(_job)
        with listening() as messages, contextlib.redirect_stdout(log), contextlib.redirect_stderr(log):
            try:
                runpy.run_path(str(task), run_name="__main__")
            except BaseException as failure:
                error = describe_error(failure, task)
                traceback.print_exc()
    running.files.is_watching = False
    _outcome.update(outcome_of(running, messages, task), error=error)
    if not error:
        _outcome.update(literals.typed_for_original(task.read_text(encoding="utf-8-sig"), _job["like"]))


def do(job: Job, mailbox: pathlib.Path, plugin: Any) -> None:
    if "sheets" in job:
        importlib.import_module(".sheets", __package__).draw_all(job)
        return
    _job.update(job)
    importlib.import_module("numpy.random").seed()
    with open(mailbox / "outcome.json", "w", encoding="utf-8") as file:
        if plugin:
            findings = plugin.judge(f"__import__('sys').modules[{__name__!r}].run_task()")
            _outcome["hints"] += [] if _outcome["error"] else findings
        else:
            run_task()
        json.dump(_outcome, file)


@functools.cache
def load_plugin() -> Any:
    """With it, a case gets the findings about its pictures. It only loads into the ParaView that it was built for."""
    if not (folder := os.environ.get("PARAVIEW_MCP_HEADLESS")):
        return None
    sys.path.append(folder)
    try:
        return importlib.import_module("paraview_mcp_headless")
    except ImportError as error:
        print(f"Pictures are not judged, since the plugin does not load: {error}", file=sys.stderr)
        return None


def main() -> None:
    mailbox = pathlib.Path(os.environ["PARAVIEW_MCP_MAILBOX"])
    for name in PRELOADED.split():
        with contextlib.suppress(ModuleNotFoundError):  # Not every ParaView has Catalyst.
            importlib.import_module(name, __package__)
    installed_folders()
    while True:
        while not (mailbox / "job.json").exists():
            time.sleep(0.003)
        job = json.loads((mailbox / "job.json").read_text(encoding="utf-8"))
        (mailbox / "job.json").unlink()
        plugin = load_plugin() if job.get("has_figures") else None
        if "study" in job:
            case.import_plotting(job)
        gc.freeze()  # A child that collected its parent's objects would copy all their memory.
        if child := os.fork() if hasattr(os, "fork") else 0:
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            (mailbox / "ending").write_text(str(128 - code if code < 0 else code))
            (mailbox / "ending").replace(mailbox / "done")
            continue
        try:
            do(job, mailbox, plugin)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
