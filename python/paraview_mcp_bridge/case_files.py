"""Keeps what a case of a study writes in that case's folder, wherever the task's code says to write it."""

import os
import tempfile
from typing import Any, Callable

from . import current_step, opening

Function = Callable[..., Any]
PATH_KEYWORDS = ("filename", "fname", "file", "path")
PROGRAMS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec", "os.fork")
CONTACTS = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
# By audit event, the positions of the paths that it changes.
CHANGES = {"os.remove": [0], "os.rmdir": [0], "os.rename": [0, 1], "os.truncate": [0], "os.chmod": [0]}
CHANGES |= {"os.symlink": [1], "os.link": [1]}
OWN_NAMES = ("case.json", "log.txt")

_folder = ""
_allows_effects = False
_written_by_task: set[str] = set()
_moved: dict[str, str] = {}


def begin(folder: str, allows_effects: bool, written_by_task: list[str]) -> None:
    global _folder, _allows_effects, _written_by_task
    _folder, _allows_effects, _written_by_task = folder, allows_effects, set(written_by_task)
    _moved.clear()


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def is_free_to_write(path: str) -> bool:
    """The worker's temporary folder is its own, and matplotlib keeps a cache of fonts."""
    is_cache = "__pycache__" in path or "matplotlib" in os.path.basename(os.path.dirname(path))
    return is_cache or path == os.devnull or (path + os.sep).startswith((_folder + os.sep, temporary_folder()))


def temporary_folder() -> str:
    return (tempfile.tempdir or os.environ["TMPDIR"]) + os.sep


def for_writing(given: Any) -> Any:
    if not _folder or not is_path(given) or is_free_to_write(path := os.path.abspath(os.fsdecode(given))):
        return given
    if path not in _moved:
        name = os.path.basename(path)
        while name in OWN_NAMES or os.path.join(_folder, name) in _moved.values():
            name = f"{os.path.basename(os.path.dirname(path))}_{name}"
        _moved[path] = os.path.join(_folder, name)
    return _moved[path]


def for_reading(given: Any) -> Any:
    return _moved.get(os.path.abspath(os.fsdecode(given)), given) if _moved and is_path(given) else given


def with_path(original: Function, change: Function, position: int, args: Any, keywords: dict[str, Any]) -> Any:
    args = [change(value) if index == position else value for index, value in enumerate(args)]
    return original(*args, **{key: change(value) if key in PATH_KEYWORDS else value for key, value in keywords.items()})


def writing(position: int) -> Function:
    return lambda original, *args, **keywords: with_path(original, for_writing, position, args, keywords)


def reading(original: Function, *args: Any, **keywords: Any) -> Any:
    return with_path(original, for_reading, 0, args, keywords)


def open_file(original: Function, file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
    return original((for_writing if set(mode) & set("wax") else for_reading)(file), mode, *args, **keywords)


def make_folder(original: Function, path: Any, *args: Any, **keywords: Any) -> None:
    whole = os.path.abspath(os.fsdecode(path))
    if not _folder or is_free_to_write(whole) or os.path.basename(whole) in ("matplotlib", ".cache", ".config"):
        original(path, *args, **keywords)


def remove(original: Function, path: Any, **keywords: Any) -> None:
    if os.path.abspath(os.fsdecode(for_reading(path))) not in _written_by_task:
        original(for_reading(path), **keywords)


def refuse(what: str) -> None:
    raise PermissionError(f"a case may not {what}, unless the study has allow_effects")


def guard(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook, for what the functions above do not catch."""
    if not _folder or opening.is_unwatched or not (current_step.is_running() or current_step.is_on_thread_of_a_step()):
        return
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    for position in [0] if writes else CHANGES.get(event, []):
        is_in_open_folder = event in ("os.remove", "os.rmdir") and arguments[1] != -1
        path = os.path.abspath(os.fsdecode(arguments[position])) if is_path(arguments[position]) else ""
        if not path or is_in_open_folder or is_free_to_write(path):
            continue
        if writes or position == 1:
            raise PermissionError(f"a case may only write into its own folder, and not to {path}")
        if not _allows_effects:
            refuse(f"change or delete {path}")
    if _allows_effects:
        return
    if event == "shutil.rmtree" and not is_free_to_write(os.path.abspath(os.fsdecode(arguments[0]))):
        refuse(f"delete {arguments[0]}")
    if event in PROGRAMS and "fc-list" not in str(arguments[:2]):
        refuse("run a program")
    if event in CONTACTS:
        refuse("contact a host")
