"""All that the package needs of Windows: signals and other programs."""

import _thread
import os
import signal
import subprocess
import types
from typing import IO, Any, Callable

# The only signal that ends Python's sleeps here.
WAKE_SIGNAL = signal.SIGINT


def on_wake(handler: Callable[[types.FrameType | None], None]) -> None:
    signal.signal(WAKE_SIGNAL, lambda _, frame: handler(frame))


def wake_at_next_instruction() -> None:
    """Has the main thread run the handler, without cutting any wait short."""
    _thread.interrupt_main()


def wake_from_waiting(thread: int) -> None:
    """Windows has no signals for one thread, and the main one runs the handlers."""
    signal.raise_signal(WAKE_SIGNAL)


def cancel_alarm() -> bool:
    """Windows has no alarms."""
    return False


def on_fork(in_child: Callable[[], object], before: Callable[[], object] = lambda: None) -> None:
    """Windows has no forks."""


def read_at(file: IO[bytes], offset: int, most: int) -> bytes:
    """Through a handle of its own, since other processes write at the file's position."""
    with open(file.name, "rb", opener=lambda path, flags: os.open(path, flags | os.O_TEMPORARY)) as own:
        own.seek(offset)
        return own.read(most)


def run_shell(command: str, **streams: Any) -> int:
    """Gives what `os.system` would. An exception meanwhile ends the shell and all that it has started."""
    with subprocess.Popen(command, shell=True, **streams) as shell:
        try:
            while True:
                try:
                    return shell.wait(0.1)  # No signal ends this wait.
                except subprocess.TimeoutExpired:
                    continue
        except BaseException:
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(shell.pid)], capture_output=True)
            shell.kill()
            raise
