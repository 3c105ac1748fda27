"""Runs the code of one step, and survives whatever it does."""

import ast
import collections
import linecache
import signal
import sys
import traceback
import types
from typing import Any, Iterator

from . import hints, host, streams, watchers
from .namespace import Namespace

STEP_PREFIX = "<step "
SOURCES_KEPT = 200
LONGEST_VALUE = 4000
LONGEST_TRACEBACK = 16000


class Stopped(BaseException):
    """Not an Exception, so that most loops let it through."""


def step_frames(frame: types.FrameType | None) -> Iterator[types.FrameType]:
    while frame:
        if frame.f_code.co_filename.startswith(STEP_PREFIX):
            yield frame
        frame = frame.f_back


def stop_at_next_line(frame: types.FrameType, event: str, _: Any) -> Any:
    if event == "line" and frame.f_code.co_filename.startswith(STEP_PREFIX):
        raise Stopped
    return stop_at_next_line


def abridge(text: str, length: int) -> str:
    half = length // 2
    return text if len(text) <= length else f"{text[:half]} [… {len(text) - length} characters cut …] {text[-half:]}"


def describe_error(error: BaseException) -> str:
    try:
        message = str(error)
    except BaseException:
        message = "(its message cannot be printed)"
    if not message:
        lines = [frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.line]
        message = f"at `{lines[-1]}`" if lines else "(no message)"
    return abridge(f"{type(error).__name__}: {message}", LONGEST_VALUE)


def format_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if "paraview_mcp_bridge" not in frame.filename]
    context = report.__context__
    if context and not any(frame.filename.startswith(STEP_PREFIX) for frame in context.stack):
        report.__suppress_context__ = True  # A library raised and caught that one by itself.
    return abridge("".join(report.format()), LONGEST_TRACEBACK)


def describe_value(value: object) -> str:
    if value is None:
        return ""
    return abridge(hints.name_of_proxy(value) or repr(value), LONGEST_VALUE)


class Runner:
    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace
        self.sources: collections.deque[str] = collections.deque()
        self.stops = 0

    def on_wake(self, _: int, frame: types.FrameType | None) -> None:
        frames = list(step_frames(frame))
        if not frames or not host.tick():
            return
        self.stops += 1
        if self.stops > 1:  # The code caught the first, so the next is raised inside its handler.
            sys.settrace(stop_at_next_line)
            for caller in frames:
                caller.f_trace = stop_at_next_line
        raise Stopped

    def remember_source(self, code: str, name: str) -> None:
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        self.sources.append(name)
        if len(self.sources) > SOURCES_KEPT:
            linecache.cache.pop(self.sources.popleft(), None)

    def evaluate(self, code: str, name: str) -> str:
        """Gives the value of a last expression, as text."""
        module: Any = compile(code, name, "exec", ast.PyCF_ONLY_AST)
        last = module.body.pop().value if module.body and isinstance(module.body[-1], ast.Expr) else None
        statements = compile(module, name, "exec")
        expression = compile(ast.Expression(last), name, "eval") if last else None
        exec(statements, self.namespace.values)
        return describe_value(eval(expression, self.namespace.values)) if expression else ""

    def run(self, code: str, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        self.namespace.begin_step()
        self.namespace.values.update(arguments)
        self.remember_source(code, name)
        self.stops = 0
        signal.signal(host.wake_signal, self.on_wake)
        signal.siginterrupt(host.wake_signal, False)

        out, err = streams.HeadAndTail(), streams.HeadAndTail()
        result: dict[str, Any] = {"error": "", "traceback": "", "value": ""}
        saved = sys.stdin, sys.stdout, sys.stderr, sys.gettrace(), sys.getrecursionlimit()
        sys.stdin, sys.stdout, sys.stderr = streams.NoInput(), streams.text_stream(out), streams.text_stream(err)
        failure = None
        with watchers.watching() as noticed:
            try:
                result["value"] = self.evaluate(code, name)
            except BaseException as error:
                failure = error
            finally:
                sys.settrace(saved[3])
                sys.setrecursionlimit(saved[4])
                sys.stdin, sys.stdout, sys.stderr = saved[:3]
        if failure is not None:
            result.update(error=describe_error(failure), traceback=format_traceback(failure))
            noticed += hints.explain(failure, self.namespace.values)
            failure.__traceback__ = None  # Its frames hold proxies, which must not wait for the collector.
        result.update(stdout=out.text(), stderr=err.text(), hints=noticed, interrupted=self.stops > 0)
        result["variables"] = [name for name in self.namespace.touched() if isinstance(name, str)]
        return result
