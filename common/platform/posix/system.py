"""All that the package needs of the operating system: signals, forks and other programs."""

import _thread
import os
import signal
import subprocess
import types
from typing import IO, Any, Callable

# Ignored where no handler is set. Platform.h's threadWaker sends the same one.
WAKE_SIGNAL = signal.SIGURG


def on_wake(handler: Callable[[types.FrameType | None], None]) -> None:
    signal.signal(WAKE_SIGNAL, lambda _, frame: handler(frame))


def wake_at_next_instruction() -> None:
    """Has the main thread run the handler, without cutting any wait short."""
    _thread.interrupt_main(WAKE_SIGNAL)  # type: ignore[call-arg]


def wake_from_waiting(thread: int) -> None:
    signal.pthread_kill(thread, WAKE_SIGNAL)


def cancel_alarm() -> bool:
    """Gives whether one was set."""
    return bool(signal.setitimer(signal.ITIMER_REAL, 0)[0])


def on_fork(in_child: Callable[[], object], before: Callable[[], object] = lambda: None) -> None:
    os.register_at_fork(before=before, after_in_child=in_child)


def read_at(file: IO[bytes], offset: int, most: int) -> bytes:
    """Leaves the file's position alone, since other processes write at it."""
    return os.pread(file.fileno(), most, offset)


def run_shell(command: str, **streams: Any) -> int:
    """Gives what `os.system` would. An exception meanwhile ends the shell and all that it has started."""
    with subprocess.Popen(command, shell=True, start_new_session=True, **streams) as shell:
        try:
            code = shell.wait()
        except BaseException:
            os.killpg(shell.pid, signal.SIGKILL)
            raise
    return code << 8 if code >= 0 else -code
