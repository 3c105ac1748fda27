"""Notes what a step's own code looks for on disk, since a result rests on what was found there, and on what was not."""

import glob
import os
import sys
import types
from typing import Any, Callable

from paraview_post.installation import is_installed
from paraview_post.study import wrapping

from . import current_step, host
from .stopping import STEP_PREFIX

FUNCTIONS = (
    "glob.glob glob.iglob os.listdir os.scandir os.walk os.path.exists os.path.isfile os.path.isdir pathlib.Path.glob "
    "pathlib.Path.rglob pathlib.Path.iterdir pathlib.Path.exists pathlib.Path.is_file pathlib.Path.is_dir"
)


def note(pattern: str) -> None:
    if current_step.is_running():
        host.note_pattern(os.fsencode(os.path.join(glob.escape(os.getcwd()), pattern)))


def is_called_by_user() -> bool:
    frame: types.FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") in (__package__, wrapping.__package__):
        frame = frame.f_back
    return bool(
        frame and (frame.f_code.co_filename.startswith(STEP_PREFIX) or not is_installed(frame.f_code.co_filename))
    )


def pattern_of(function: str, path: Any = ".", pattern: Any = "", *_: Any, **keywords: Any) -> str:
    """Takes the name and the arguments of one of the FUNCTIONS."""
    path = os.fsdecode(keywords.get("pathname", path))
    if function in ("glob", "iglob") and not pattern:
        return os.path.join(glob.escape(os.fsdecode(keywords.get("root_dir") or "")), path)
    rest = {
        "glob": [pattern],
        "rglob": ["**", pattern],
        "walk": ["**", "*"],
        "listdir": ["*"],
        "scandir": ["*"],
        "iterdir": ["*"],
    }
    return os.path.join(glob.escape(path), *map(str, rest.get(function, [])))


def looking(original: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    found = original(*args, **keywords)
    if is_called_by_user() and not any(isinstance(path, int) for path in args[:1]):
        note(pattern_of(original.__name__, *args, **keywords))
    return found


def note_link(path: Any) -> None:
    """A link that is pointed elsewhere changes what a reader would read."""
    if isinstance(path, (str, os.PathLike)) and os.path.realpath(path) != os.path.abspath(path):
        note(glob.escape(os.fsdecode(path)))
