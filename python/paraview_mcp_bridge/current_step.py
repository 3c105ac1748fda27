"""Whether a step is running, and the hints that our checks give it."""

import threading
import weakref
from typing import Any, Callable

MAIN_THREAD = threading.get_ident()

_hints: list[str] | None = None
_earlier_threads: set[threading.Thread] = set()
_threads_of_steps: "weakref.WeakSet[threading.Thread]" = weakref.WeakSet()


class Refusal(RuntimeError):
    """For a call that would hang or crash ParaView."""


def begin() -> None:
    global _hints, _earlier_threads
    _hints, _earlier_threads = [], set(threading.enumerate())


def end() -> list[str]:
    """Gives the hints."""
    global _hints
    hints, _hints = _hints or [], None
    _threads_of_steps.update(new_threads())
    return hints


def is_running() -> bool:
    """On the main thread alone, where the step's own code runs."""
    return _hints is not None and threading.get_ident() == MAIN_THREAD


def new_threads() -> set[threading.Thread]:
    """Those that were started since the latest step began, and still run."""
    return set(threading.enumerate()) - _earlier_threads


def is_on_thread_of_a_step() -> bool:
    thread = threading.current_thread()
    return thread in _threads_of_steps or (_hints is not None and thread not in _earlier_threads)


def hint(text: str) -> None:
    if _hints is not None and text not in _hints:
        _hints.append(text)


def attempt(check: Callable[..., object], *args: Any, **kwargs: Any) -> None:
    """A check that fails must not fail the step."""
    try:
        check(*args, **kwargs)
    except Refusal:
        raise
    except Exception as error:
        hint(f"One of ParaView MCP's own checks was skipped, because it raised {error!r}.")
