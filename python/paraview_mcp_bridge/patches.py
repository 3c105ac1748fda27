"""Every change that the plugin makes to Python or to ParaView's Python, with its reason and when it is active."""

import dataclasses
import functools
import glob
import importlib.abc
import importlib.machinery
import inspect
import os
import pathlib
import sys
import time
import types
from typing import Any, Callable

from paraview import servermanager, simple
from paraview_post.study import defaults
from paraview_post.study.wrapping import StandIn, defining_modules
from vtkmodules.vtkRenderingCore import vtkRenderWindowInteractor

from . import (
    assignments,
    checks,
    compat,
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

Function = Callable[..., Any]


@dataclasses.dataclass(frozen=True)
class Patch:
    """Replaces functions. It is active only for a step's code, on the main thread; anyone else gets the original."""

    owner: Any  # A module, a class, or the name of a module that may not be imported yet.
    names: str
    replacement: Function  # It is called with the original, and then with the call's own arguments.
    reason: str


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


Proxy, Vector, Maps = servermanager.Proxy, servermanager.VectorProperty, compat.map_class()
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
    Patch(glob, "glob iglob", lookups.looking, RESULT),
    Patch(os, "listdir scandir walk path.exists path.isfile path.isdir", lookups.looking, RESULT),
    Patch(pathlib, "Path.glob Path.rglob Path.iterdir Path.exists Path.is_file Path.is_dir", lookups.looking, RESULT),
    Patch(simple, "FindSource", recipe.find_source, "A recipe acts on the sources that it has made itself."),
    Patch(simple, "Show3DWidgets ShowInteractiveWidgets", after(saving.keep_widgets), "Others are left out."),
    Patch(simple, "ReloadFiles", reload_reader, "Some readers keep a cache, and a cleaned copy must be made again."),
    Patch(simple, "Interact", before(checks.refuse_interaction), "It would never return."),
    Patch(simple, "SelectCells SelectPoints", checks.select_by_query, "It crashes ParaView's window."),
    Patch(Vector, "SetData __setitem__", before(checks.check_assignment), "NaN may crash, and defaults are overruled."),
    Patch(Proxy, "SetPropertyWithName", assignments.assign, "Tells the code's values from defaults; moves the time."),
    Patch(simple, "Show Hide", after(assignments.note_visibility), SAME_VALUE),
    Patch(simple, "ColorBy", after(assignments.note_coloring), SAME_VALUE),
    Patch(Proxy, "SetScalarBarVisibility", after(assignments.note_legend), SAME_VALUE),
    Patch(Proxy, "SetRepresentationType", after(checks.check_representation), "A wrong name only gives False."),
    Patch(Maps, "ApplyPreset", after(checks.check_preset), "A wrong name only gives False."),
    Patch(Maps, "RescaleTransferFunction", after(assignments.note_range), SAME_VALUE),
    Patch(
        servermanager.ParaViewPipelineController,
        "PostInitializeProxy",
        instead(defaults.finish_with_sound_defaults),
        "A filter takes junk defaults from an input that has not run.",
    ),
    Patch(time, "sleep", waiting.sleep, "The window gets its turns while a step sleeps."),
    Patch(os, "system", instead(waiting.run_command), "The program must end with a step that is stopped."),
    Patch(vtkRenderWindowInteractor, "Start", instead(waiting.start_interactor), "No timeout could end it."),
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


def patched(original: Function, patch: Patch) -> Function:
    @functools.wraps(original)
    def choose(*args: Any, **kwargs: Any) -> Any:
        if current_step.is_running():
            return patch.replacement(original, *args, **kwargs)
        return original(*args, **kwargs)

    return choose


class ForwardedMethod:
    """For a method that ParaView's wrappers forward to C++, if their object there has it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.function: Function = lambda wrapper, *args, **kwargs: wrapper.__getattr__(name)(*args, **kwargs)

    def __get__(self, wrapper: Any, _: type) -> Any:
        if wrapper is None:
            return self
        wrapper.__getattr__(self.name)  # Raises AttributeError for an object that lacks it.
        return types.MethodType(self.function, wrapper)


def apply(patch: Patch, owner: Any, name: str) -> None:
    original = getattr(owner, name, None)
    if owner is simple:
        replacement = original and patched(original, patch)
        for module in defining_modules(name) if original else ():  # Not every version has each function.
            setattr(module, name, replacement)
    elif original is None or isinstance(original, ForwardedMethod):
        method = vars(owner).get(name) or ForwardedMethod(name)
        method.function = patched(method.function, patch)
        setattr(owner, name, method)
    elif inspect.isbuiltin(original):
        setattr(owner, name, StandIn(patched(original, patch), owner.__name__))
    elif inspect.isfunction(original):
        setattr(owner, name, patched(original, patch))
    elif isinstance(owner, types.ModuleType):
        setattr(owner, name, patched(original, patch))
    else:
        host.set_class_attribute(owner, name, patched(original, patch))


def apply_to(owner: Any, key: object) -> None:
    for patch in PATCHES:
        for name in patch.names.split() if patch.owner == key else ():
            holder, _, method = name.rpartition(".")
            apply(patch, getattr(owner, holder) if holder else owner, method)


class LateImports(importlib.abc.MetaPathFinder):
    """Patches a module once it has been imported, for those that take too long to import beforehand."""

    def __init__(self, names: set[str]) -> None:
        self.names = names

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(fullname, path) if fullname in self.names else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: types.ModuleType) -> None:
                execute(module)
                apply_to(module, fullname)

            setattr(spec.loader, "exec_module", execute_and_patch)
        return spec


def install() -> None:
    late = set()
    for key in dict.fromkeys(patch.owner for patch in PATCHES):
        if not isinstance(key, str) or key in sys.modules:
            apply_to(sys.modules[key] if isinstance(key, str) else key, key)
        else:
            late.add(key)
    sys.meta_path.insert(0, LateImports(late))
    for change, _ in OTHER_PATCHES:
        change()
