"""What a study's `task.py` imports. Its `begin` prepares this process for one case."""

import importlib
import json
import os
import pathlib
import runpy
import sys
import tempfile
from typing import Any

import matplotlib
from paraview import servermanager, simple

from .. import events, evidence
from ..caveats import Caveat
from ..opening import opener
from ..source import follow_animation_time
from .figures import CaseFigures, skip_render
from .files import WRITERS, CaseFiles
from .readers import CaseReaders
from .wrapping import SOUND_DEFAULTS, Function, Maps, Patch, apply

Job = dict[str, Any]


def import_plotting(job: Job) -> None:
    """It takes a second, and the first time it looks for fonts with a program, which a case may not run."""
    matplotlib.use("agg")
    if job.get("has_figures", True) or b"matplotlib" in pathlib.Path(job["study"], "task.py").read_bytes():
        importlib.import_module("matplotlib.pyplot")


class Case:
    """A process runs only one, so nothing that it changes is put back."""

    def __init__(self, job: Job) -> None:
        import_plotting(job)
        if (views := pathlib.Path(job["study"], "views.py")).exists():
            runpy.run_path(str(views))
        os.chdir(job["working_folder"])
        may_delete = job["allow_effects"] and bool(job["like"])  # A refresh has no original, and must never delete.
        self.files = CaseFiles(job["out"], job["allow_effects"], may_delete, job["written_by_task"])
        self.job, self.readers, self.figures = job, CaseReaders(job), CaseFigures(job["ranges"], self.files.for_writing)
        self.results: dict[str, dict[str, Any]] = {}
        self.caveats: list[Caveat] = []
        self.evidence: dict[str, evidence.Evidence] = {}  # The latest for each question.
        self.listen()
        for patch in self.patches():
            apply(patch)
        self.files.watch()

    def patches(self) -> list[Patch]:
        files, figures, readers, Proxy = self.files, self.figures, self.readers, servermanager.Proxy
        own_folder = "A task often builds its paths, so they can only be turned to the case's folder as they are used."
        return [
            SOUND_DEFAULTS,
            Patch(simple, "GetActiveView", figures.active_view, "A task that showed nothing has no views."),
            Patch(simple, "SaveScreenshot SaveAnimation ExportView", figures.save_view, "Figures share their ranges."),
            Patch("matplotlib.figure", "Figure.savefig", figures.save_plot, "The next figure has ranges of its own."),
            Patch(Maps, "RescaleTransferFunction", figures.rescale, "A range that the task has chosen stays."),
            Patch(simple, "Render RenderAllViews", skip_render, "No one sees the window."),
            Patch(Proxy, "SetPropertyWithName", self.assign, "Arrays have other names, and files other places."),
            Patch(servermanager.SourceProxy, "UpdatePipeline", readers.update, "A reader would take its first time."),
            Patch(simple, "FindSource", readers.find_source, "A reader is named after the case's file."),
            Patch("", WRITERS, files.writing, own_folder),
            Patch("", "builtins.open io.open", files.open_file, own_folder),
            Patch("", "os.stat numpy.load numpy.loadtxt numpy.genfromtxt numpy.fromfile", files.reading, own_folder),
            Patch("", "os.remove os.unlink", files.remove, own_folder),
        ]

    def listen(self) -> None:
        judge_view = events.view_drawn

        def on_view_drawn(view: Any) -> None:
            self.figures.share_ranges(view)
            judge_view(view)

        events.view_drawn, events.answered, events.named = on_view_drawn, self.note_answer, self.note_result
        events.opened, events.data_used = self.readers.go_to_chosen_time, self.readers.note_used
        events.files_used, events.unwatched = self.files.read.update, self.files.unwatched
        events.keeps_evidence = not self.job["like"]  # A refresh has no original.
        setattr(sys.modules["paraview_post"], "answer", skip_draft)  # An answer is about the original alone.
        events.folder_for_copies = lambda: self.files.scratch
        events.copy_made = lambda copy: self.files.read.add(copy["original"])
        events.take_prepared = lambda request: self.readers.opening_for(request, self.files.for_reading)

    def note_answer(self, found: evidence.Evidence, _: Any) -> None:
        self.evidence[found.question] = found
        self.caveats += [one for one in found.caveats if one not in self.caveats]

    def note_result(self, fields: dict[str, Any], sources: list[Any]) -> None:
        questions = self.job.get("questions", {}).get(fields["name"], [])
        behind = [self.evidence[question] for question in questions if question in self.evidence]
        self.results[fields["name"]] = evidence.fields_of(behind, fields["value"], fields["unit"]) | fields
        events.print_result(fields, sources)

    def assign(self, original: Function, proxy: Any, pname: str, arg: Any) -> None:
        prop = proxy.SMProxy.GetProperty(pname)
        if prop and prop.FindDomain("vtkSMArraySelectionDomain") and isinstance(arg, (list, tuple)):
            arg = [*arg, *(other for name in arg for other in self.job["rename"].get(name, []))]
        elif prop and pname.startswith("FileName"):
            place = self.files.for_writing if proxy.SMProxy.IsA("vtkSMWriterProxy") else self.files.for_reading
            arg = list(map(place, arg)) if isinstance(arg, (list, tuple)) else place(arg)
        original(proxy, pname, arg)
        if pname == "RGBPoints":
            self.figures.fix_range(proxy)
        elif pname == "AnimationTime":
            follow_animation_time(proxy.SMProxy)


running: Case | None = None


def job_by_hand(study: pathlib.Path, original: pathlib.Path) -> Job:
    """For `pvpython task.py [CASE]`. Its files go into a new folder, so that they replace none of the study's."""
    path = pathlib.Path(sys.argv[1]).absolute() if sys.argv[1:] else original
    if not path.exists():
        raise SystemExit(f"there is no case {path}. Usage: pvpython task.py [CASE]")
    settings = json.loads((study / "study.json").read_text(encoding="utf-8"))
    homes = [one if one.is_dir() else one.parent for one in (original, path)]
    working = pathlib.Path(settings.get("working_folder", "."))
    working = homes[1] / working.relative_to(homes[0]) if working.is_relative_to(homes[0]) else working
    (study / "by-hand").mkdir(exist_ok=True)
    out = tempfile.mkdtemp(prefix=path.name + "-", dir=study / "by-hand")
    print(f"Its files go into {out}.", file=sys.stderr)
    names = [[original.name, path.name], [original.stem, path.stem], [home.name for home in homes]]
    own = {
        "study": str(study),
        "path": str(path),
        "out": out,
        "working_folder": str(working) if working.is_dir() else out,
    }
    return {"written_by_task": []} | dict(settings) | own | {"ranges": {}, "names": names}


def begin(task: str, original: pathlib.Path) -> tuple[pathlib.Path, pathlib.Path]:
    """Gives the case's path, and the folder that its files go into."""
    global running
    running = running or Case(job_by_hand(pathlib.Path(task).absolute().parent, original))
    return pathlib.Path(running.job["path"]), pathlib.Path(running.job["out"])


def chosen_time(recorded: float, is_last: bool = False) -> float:
    """The time that the study asks for. Else it is the one that was typed, or each case's last if that was the last."""
    assert running
    return running.readers.chosen_time(recorded, is_last)


def open_data(path: str | list[str], show: bool | None = None, **options: Any) -> None:
    """For the steps and studies of the first release, which opened data at the time that the scene had."""
    paths, name = tuple([path] if isinstance(path, str) else path), options.pop("name", None)
    opening = events.take_prepared(opener.Request(paths, **options))
    show = opening.first_reader != "CSVReader" if show is None else show
    sys._getframe(1).f_globals["reader"] = opener.open_prepared(opening, show, name, goes_to_last_time=False)


def skip_draft(*_: Any, **__: Any) -> None:
    """Stands for a call whose work a case does not need, such as saving a figure that is saved again later."""
