"""Stand-ins, during a step, for the calls that wait where no timeout could reach them."""

import contextlib
import sys
from typing import Any, Callable

from . import system


def sleep(original: Callable[[float], None], seconds: float) -> None:
    original(seconds)  # `stopping.nudge` knows that a wait in this module may be interrupted.


def run_command(command: str) -> int:
    """As `os.system`, but the program ends with a step that is stopped, and its output is the step's."""
    streams: dict[str, Any] = {}
    with contextlib.suppress(AttributeError, OSError):  # The step may have put a StringIO there.
        streams = {"stdout": sys.stdout.fileno(), "stderr": sys.stderr.fileno()}
    return system.run_shell(command, **streams)
