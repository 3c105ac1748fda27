"""Runs the code of one step, and survives whatever it does."""

import ast
import collections
import linecache
import os
import sys
import traceback
from typing import Any

from paraview_post.errors import DataError, ReadError
from paraview_post.installation import users_modules

from . import (
    assignments,
    checks,
    code_facts,
    current_step,
    figures,
    hints,
    host,
    open_files,
    opening,
    recipe,
    results,
    saved_figures,
    streams,
    system,
)
from .namespace import Namespace
from .stopping import STEP_PREFIX, Stopper
from .way_back import WayBack

SOURCES_KEPT = 200
LONGEST_VALUE = 4000
LONGEST_TRACEBACK = 16000

_sources: collections.deque[str] = collections.deque()
_stdout, _stderr = streams.StepOutput("stdout"), streams.StepOutput("stderr")


def abridge(text: str, length: int) -> str:
    half = length // 2
    return text if len(text) <= length else f"{text[:half]} [… {len(text) - length} characters cut …] {text[-half:]}"


def describe_error(error: BaseException) -> str:
    try:
        message = error.cause if isinstance(error, ReadError) else str(error)
    except BaseException:
        message = "(its message cannot be printed)"
    if not message:
        lines = [frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.line]
        message = f"at `{lines[-1]}`" if lines else "(no message)"
    return abridge(f"{type(error).__name__}: {message}", LONGEST_VALUE)


def format_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    ours = ("<paraview_mcp_bridge", *["<paraview_post"] * isinstance(error, DataError))
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    context = report.__context__
    if context and not any(frame.filename.startswith(STEP_PREFIX) for frame in context.stack):
        report.__suppress_context__ = True  # A library raised and caught that one by itself.
    return abridge("".join(report.format()), LONGEST_TRACEBACK)


def describe_value(value: object) -> str:
    if value is None:
        return ""
    return abridge(hints.name_of_proxy(value) or repr(value), LONGEST_VALUE)


def remember_source(code: str, name: str) -> None:
    linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    _sources.append(name)
    if len(_sources) > SOURCES_KEPT:
        linecache.cache.pop(_sources.popleft(), None)


def end_child(failure: BaseException | None) -> None:
    """A forked child has come to the end of the step's code. As in a script, that is its end."""
    code = failure.code if isinstance(failure, SystemExit) else failure and format_traceback(failure)
    if code and not isinstance(code, int):
        print(code, file=sys.stderr)
    os._exit(code if isinstance(code, int) else int(bool(code)))


class Run:
    """One step, from when Python is set up for it until all is as before."""

    def __init__(
        self, namespace: Namespace, step: int, arguments: dict[str, Any], may_be_taken_back: bool, starts_task: bool
    ) -> None:
        self.namespace, self.step, self.may_be_taken_back = namespace, step, may_be_taken_back
        self.process = os.getpid()  # The code may fork.
        self.way_back: WayBack | None = None
        self.module: ast.Module | None = None
        self.value = self.unseen_input = ""
        namespace.begin_step()
        if starts_task:
            namespace.drop_all()
            for name in users_modules():  # A new task reads its helpers as they are now.
                del sys.modules[name]
        self.modules_before = len(sys.modules)
        results.begin(f"{STEP_PREFIX}{step}>")
        namespace.values.update(arguments)
        self.stopper = Stopper()
        self.saved = sys.stdin, sys.stdout, sys.stderr, sys.gettrace(), sys.getrecursionlimit()
        sys.stdin, sys.stdout, sys.stderr = streams.NoInput(), _stdout.begin(), _stderr.begin()
        current_step.begin()
        self.open_files_before = open_files.flush()

    def evaluate(self, code: str) -> None:
        name = f"{STEP_PREFIX}{self.step}>"
        remember_source(code, name)
        self.module = module = ast.parse(code, name)
        uses = code_facts.uses_in(module)
        if writers := code_facts.names_used_with(code_facts.Trait.WRITES_UNSEEN, uses):
            host.note_untracked("used " + " and ".join(writers))
        self.unseen_input = code_facts.name_of_outside_input(module, uses, code_facts.Trait.READS_UNSEEN)
        if self.may_be_taken_back:
            self.way_back = WayBack(self.namespace, module, uses)
        last = module.body[-1] if module.body else None
        expression = compile(ast.Expression(last.value), name, "eval") if isinstance(last, ast.Expr) else None
        exec(compile(ast.Module(module.body[:-1], []) if expression else module, name, "exec"), self.namespace.values)
        value = eval(expression, self.namespace.values) if expression else None
        is_no_news = (value is True and code_facts.is_command(last)) or code_facts.names_a_result(last)
        is_no_news = is_no_news or figures.is_saved(value)
        self.value = "" if is_no_news else describe_value(value)
        if value is not None:
            current_step.attempt(figures.add_value, value)

    def execute(self, code: str) -> dict[str, Any]:
        failure = None
        try:
            try:
                self.evaluate(code)
            finally:
                if system.cancel_alarm():
                    current_step.hint("The step left an alarm set. It is cancelled, since it would have hit ParaView.")
        except BaseException as error:
            failure = error
        if os.getpid() != self.process:
            end_child(failure)
        return self.finish(failure)

    def unseen_input_of_helpers(self) -> str:
        """Of the user's own modules that this step has imported."""
        if len(sys.modules) == self.modules_before:
            return ""
        return next(filter(None, (code_facts.unseen_input_in(one.__file__) for one in users_modules().values())), "")

    def settle_open_files(self) -> list[str]:
        """Gives the writes through older handles, unless those files' versions were kept."""
        new_handles = open_files.find_new_handles()
        before, after = self.open_files_before, open_files.flush()
        if self.way_back:
            self.way_back.new_handles = new_handles
            return []
        written = (path for path in before.keys() & after.keys() if before[path] != after[path])
        return [f"wrote to {os.fsdecode(path)}, which was open already" for path in sorted(written)]

    def finish(self, failure: BaseException | None) -> dict[str, Any]:
        sys.settrace(self.saved[3])
        sys.setrecursionlimit(self.saved[4])
        sys.stdin, sys.stdout, sys.stderr = self.saved[:3]
        untracked = self.settle_open_files()
        current_step.attempt(checks.report_overruled_arguments)
        current_step.attempt(recipe.end)
        found: dict[str, Any] = {}
        current_step.attempt(lambda: found.update(results.take(self.module, self.step, self.namespace)))
        result = {
            "found": found,
            "unseen_input": self.unseen_input or self.unseen_input_of_helpers(),
            "untracked": untracked,
            "stdout": _stdout.end(),
            "stderr": _stderr.end(),
            "value": self.value,
            "error": describe_error(failure) if failure is not None else "",
            "traceback": "",
            "hints": (noticed := current_step.end()),
            "interrupted": self.stopper.stops > 0,
            "needs": self.namespace.needs(self.module),
            "variables": self.namespace.end_step(self.step, self.module),
            "assigned": assignments.take(),
            "findings": saved_figures.take(),
            **figures.take(),
            **opening.take(),
        }
        if failure is not None:
            try:  # Both look into the step's objects, which can raise anything.
                result["traceback"] = format_traceback(failure)
                noticed += [failure.advice] if isinstance(failure, ReadError) and failure.advice else []
                noticed += hints.explain(failure, self.namespace.values)
            except BaseException as error:
                noticed.append(f"This error cannot be explained further: looking at it raised {describe_error(error)}")
            failure.__traceback__ = None  # Its frames hold proxies, which must not wait for the collector.
        return result
