"""Every change that the plugin makes to Python or to ParaView's Python, with its reason and when it is active.

A patch is active only for a step's code, on the main thread. Anyone else gets the original.
"""

import importlib.abc
import importlib.machinery
import os
import sys
import time
import types
from typing import Any, Callable

from paraview import servermanager, simple
from paraview_post.study.wrapping import SOUND_DEFAULTS, Function, Maps, Patch, apply
from vtkmodules.vtkRenderingCore import vtkRenderWindowInteractor

from . import (
    assignments,
    checks,
    current_step,
    figures,
    host,
    lookups,
    namespace,
    opening,
    recipe,
    results,
    saved_figures,
    saving,
    waiting,
    wrappers,
)


def before(check: Function) -> Function:
    def checked(original: Function, *args: Any, **kwargs: Any) -> Any:
        current_step.attempt(check, *args, **kwargs)
        return original(*args, **kwargs)

    return checked


def after(check: Function) -> Function:
    def checked(original: Function, *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        current_step.attempt(check, *args, **kwargs)
        return result

    return checked


def instead(function: Function) -> Function:
    return lambda _, *args, **kwargs: function(*args, **kwargs)


def reload_reader(original: Function, proxy: Any = None) -> Any:
    reader = proxy or simple.GetActiveSource()
    while reader.GetProperty("Input") and reader.Input:  # A correcting filter stands in for its reader.
        reader = reader.Input[0] if reader.GetXMLName() == "ProgrammableFilter" else reader.Input
    opening.renew_copies(reader.SMProxy)
    host.reload_reader(reader.GetGlobalID())
    return original(reader)


Proxy, Vector = servermanager.Proxy, servermanager.VectorProperty
WRITES = "Writes from C++, where no audit hook sees it."
SAME_VALUE = "A later revert must know what a step has set, even to the value that it had."
RESULT = "A result must know what it came from."

PATCHES = [
    Patch(simple, "SaveScreenshot", saving.save_screenshot, WRITES),
    Patch(simple, "SaveAnimation", saving.save_animation, WRITES),
    Patch(simple, "ExportView", saving.export_view, WRITES),
    Patch(simple, "SaveState WriteImage", saving.save_other, WRITES),
    Patch(servermanager.SourceProxy, "UpdatePipeline", saving.update_pipeline, WRITES),
    Patch("matplotlib.figure", "Figure.savefig", saved_figures.save_plot, "The file is judged, and is a result."),
    Patch(servermanager, "Fetch", results.fetch, RESULT),
    Patch("", lookups.FUNCTIONS, lookups.looking, RESULT),
    Patch(simple, "FindSource", recipe.find_source, "A recipe acts on the sources that it has made itself."),
    Patch(simple, "Show3DWidgets ShowInteractiveWidgets", after(saving.keep_widgets), "Others are left out."),
    Patch(simple, "ReloadFiles", reload_reader, "Some readers keep a cache, and a cleaned copy must be made again."),
    Patch(simple, "SelectCells SelectPoints", checks.select_by_query, "It crashes ParaView's window."),
    Patch(Vector, "SetData __setitem__", before(checks.check_assignment), "NaN may crash, and defaults are overruled."),
    Patch(Proxy, "SetPropertyWithName", assignments.assign, "Tells the code's values from defaults; moves the time."),
    Patch(simple, "Show Hide", after(assignments.note_visibility), SAME_VALUE),
    Patch(simple, "ColorBy", after(assignments.note_coloring), SAME_VALUE),
    Patch(Proxy, "SetScalarBarVisibility", after(assignments.note_legend), SAME_VALUE),
    Patch(Proxy, "SetRepresentationType", after(checks.check_representation), "A wrong name only gives False."),
    Patch(Maps, "ApplyPreset", after(checks.check_preset), "A wrong name only gives False."),
    Patch(Maps, "RescaleTransferFunction", after(assignments.note_range), SAME_VALUE),
    SOUND_DEFAULTS,
    Patch(time, "sleep", waiting.sleep, "The window gets its turns while a step sleeps."),
    Patch(os, "system", instead(waiting.run_command), "The program must end with a step that is stopped."),
    Patch(vtkRenderWindowInteractor, "Start", instead(checks.refuse_interaction), "It would never return."),
    Patch("matplotlib.pyplot", "show", instead(figures.show_figures), "It would wait for a window to be closed."),
    Patch("matplotlib.pyplot", "switch_backend", figures.switch_backend, "Left to choose, it takes Tk, which crashes."),
]

# These are no calls, and are always active. Each leaves alone all that does not come from a step.
OTHER_PATCHES: list[tuple[Callable[[], object], str]] = [
    (wrappers.guard_against_threads, "A step's thread that calls ParaView would crash it."),
    (wrappers.retire_on_disconnect, "A wrapper of a closed session's proxy would crash ParaView."),
    (namespace.show_in_main, "pickle looks for a step's functions and classes in __main__."),
    (lambda: servermanager.SetProgressPrintingEnabled(False), "Progress bars would fill a step's output."),
]


def apply_for_steps(patch: Patch) -> bool:
    return apply(patch, current_step.is_running, host.set_class_attribute)


class LateImports(importlib.abc.MetaPathFinder):
    """Patches a module once it has been imported, for those that take too long to import beforehand."""

    def __init__(self, patches: list[Patch]) -> None:
        self.patches = patches

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        own = [patch for patch in self.patches if patch.owner == fullname]
        spec = importlib.machinery.PathFinder.find_spec(fullname, path) if own else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: types.ModuleType) -> None:
                execute(module)
                for patch in own:
                    apply_for_steps(patch)

            setattr(spec.loader, "exec_module", execute_and_patch)
        return spec


def install() -> None:
    sys.meta_path.insert(0, LateImports([patch for patch in PATCHES if not apply_for_steps(patch)]))
    for change, _ in OTHER_PATCHES:
        change()
