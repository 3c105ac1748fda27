"""Stops a step, and gives the window turns meanwhile, without disturbing a step that is not being stopped."""

import sys
import types
from importlib.machinery import ExtensionFileLoader
from typing import Any, Iterator

from . import host, system
from .current_step import MAIN_THREAD

STEP_PREFIX = "<step "
# What waits in these is Python's own code, which waits again after a signal. C libraries often do not.
PATIENT_MODULES = {"threading", "subprocess", "selectors", "queue", "socket", "ssl", __package__ + ".waiting"}


class Stopped(BaseException):
    """Not an Exception, so that most loops let it through."""


def step_frames(frame: types.FrameType | None) -> Iterator[types.FrameType]:
    while frame:
        if frame.f_code.co_filename.startswith(STEP_PREFIX):
            yield frame
        frame = frame.f_back


def is_loading_extension(frame: types.FrameType | None) -> bool:
    """VTK's modules call Python as they load, and crash if that raises."""
    while frame:
        if frame.f_code.co_name in ("create_module", "exec_module"):
            if isinstance(frame.f_locals.get("self"), ExtensionFileLoader):
                return True
        frame = frame.f_back
    return False


def stop_at_next_line(frame: types.FrameType, event: str, _: Any) -> Any:
    if event == "line" and frame.f_code.co_filename.startswith(STEP_PREFIX):
        raise Stopped
    return stop_at_next_line


def nudge() -> None:
    """Runs on another thread, ten times a second. While that holds the GIL, the step stays in its frame."""
    frame = sys._current_frames().get(MAIN_THREAD)
    if frame and frame.f_globals.get("__name__") in PATIENT_MODULES:
        system.wake_from_waiting(MAIN_THREAD)
    else:
        system.wake_at_next_instruction()


class Stopper:
    def __init__(self) -> None:
        self.stops = 0
        system.on_wake(self.on_wake)

    def on_wake(self, frame: types.FrameType | None) -> None:
        frames = list(step_frames(frame))
        if not frames or not host.tick() or is_loading_extension(frame):
            return
        self.stops += 1
        if self.stops > 1:  # The code caught the first, so the next is raised inside its handler.
            sys.settrace(stop_at_next_line)
            for caller in frames:
                caller.f_trace = stop_at_next_line
        raise Stopped
