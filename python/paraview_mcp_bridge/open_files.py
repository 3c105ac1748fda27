"""The files that steps have left open for writing.

Text that waits in a buffer would reach its file after the step was recorded or taken back, so each step ends by
flushing them.
"""

import contextlib
import gc
import io
import os
import weakref
from typing import Any, Iterable

from . import current_step, host

HANDLE_TYPES = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom, io.FileIO}

_paths: "weakref.WeakKeyDictionary[Any, bytes]" = weakref.WeakKeyDictionary()


def is_open_for_writing(handle: Any) -> bool:
    try:
        return not handle.closed and bool(handle.writable()) and handle.fileno() >= 0
    except (OSError, ValueError):  # It has no file, or has been detached from it.
        return False


def handles() -> dict[Any, bytes]:
    """With their files' paths. A text handle comes before the buffer that it writes to."""
    found = [(handle, path) for handle, path in _paths.items() if is_open_for_writing(handle)]
    return dict(sorted(found, key=lambda entry: not isinstance(entry[0], io.TextIOWrapper)))


def identity_of(file: int | bytes) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = os.stat(file)
        return status.st_dev, status.st_ino
    return None


def find_new_handles() -> list[Any]:
    """Those that the running step has opened. Only a step that has opened a file for writing pays for the search."""
    opened = {identity_of(path): path for path in host.take_files_opened_for_writing() if os.path.isfile(path)}
    candidates = [each for each in gc.get_objects() if type(each) in HANDLE_TYPES] if opened else []
    new = [each for each in candidates if each not in _paths and is_open_for_writing(each)]
    _paths.update({each: opened[identity] for each in new if (identity := identity_of(each.fileno())) in opened})
    return [each for each in new if each in _paths]


def flush() -> dict[bytes, tuple[int, int]]:
    """Gives each file's size and time, by its path."""
    states = {}
    for handle, path in handles().items():
        try:
            handle.flush()
        except OSError as error:
            current_step.hint(f"{os.fsdecode(path)} is still open, and could not be written: {error}")
        status = os.fstat(handle.fileno())
        states[path] = status.st_size, status.st_mtime_ns
    return states


def close(chosen: Iterable[Any]) -> None:
    for handle in handles():
        if any(handle is each for each in chosen):
            handle.close()
