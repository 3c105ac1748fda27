"""Stand-ins, during a step, for the calls that wait where no timeout could reach them."""

import contextlib
import functools
import importlib.abc
import importlib.machinery
import os
import sys
import time
from typing import Any, Callable

from vtkmodules.vtkRenderingCore import vtkRenderWindowInteractor

from . import figures, host, system, watchers

_sleep = time.sleep


def during_steps(original: Callable[..., Any], stand_in: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def choose(*args: Any, **kwargs: Any) -> Any:
        return (stand_in if watchers.is_in_step() else original)(*args, **kwargs)

    return choose


@functools.wraps(_sleep)
def sleep(secs: float) -> None:
    _sleep(secs)  # In a frame of this module, the window gets its turns.


def run_command(command: str) -> int:
    """As `os.system`, but the program ends with a step that is stopped, and its output is the step's."""
    streams: dict[str, Any] = {}
    with contextlib.suppress(AttributeError, OSError):  # The step may have put a StringIO there.
        streams = {"stdout": sys.stdout.fileno(), "stderr": sys.stderr.fileno()}
    return system.run_shell(command, **streams)


def start_interactor(interactor: Any) -> None:
    if interactor.IsA("QVTKInteractor") or not interactor.GetRenderWindow():
        watchers.refuse_interaction()
    interactor.Initialize()
    interactor.SetDone(False)
    while not interactor.GetDone():
        interactor.ProcessEvents()
        sleep(0.01)


def show_figures(*_: Any, **__: Any) -> None:
    """The figures go into the reply instead."""
    pyplot = sys.modules["matplotlib.pyplot"]
    for manager in pyplot._pylab_helpers.Gcf.get_all_fig_managers():
        figures.add_value(manager.canvas.figure)
    watchers.notice("plt.show() opens no window in a step: the analyst does not see it. Use plt.savefig(path).")


class PyplotFinder(importlib.abc.MetaPathFinder):
    """Replaces `show` once pyplot has been imported, which takes too long to do beforehand."""

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(fullname, path) if fullname == "matplotlib.pyplot" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module
            setattr(spec.loader, "exec_module", lambda module: (execute(module), self.adapt(module)))
        return spec

    @staticmethod
    def adapt(pyplot: Any) -> Any:
        pyplot.show = during_steps(pyplot.show, show_figures)
        # Left to choose, it takes a backend with windows, and Tk's can crash ParaView.
        if watchers.is_in_step() and not isinstance(dict.get(pyplot.rcParams, "backend"), str):
            pyplot.switch_backend("agg")


def install() -> None:
    time.sleep = sleep
    os.system = during_steps(os.system, run_command)
    start = during_steps(vtkRenderWindowInteractor.Start, start_interactor)
    host.set_class_attribute(vtkRenderWindowInteractor, "Start", start)
    if "matplotlib.pyplot" in sys.modules:
        PyplotFinder.adapt(sys.modules["matplotlib.pyplot"])
    sys.meta_path.insert(0, PyplotFinder())
