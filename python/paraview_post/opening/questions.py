"""The functions that the client may call. They run where the files are."""

import contextlib
import dataclasses
import functools
import hashlib
import os
import pathlib
import re
import subprocess
import tempfile
from typing import Any

from paraview.modules.vtkRemotingCore import vtkProcessModule

from .. import events
from ..caveats import Caveat, caveat
from ..errors import DataError, require
from ..solvers import su2
from ..wording import listed
from . import foam, formats, sizes
from .paths import absolute, files_meant_by, name_of_series, names_in, split_name
from .plan import Facts, Head, Plan
from .tables.layout import looks_like_table

INDEXES = ".pvd .vtm .vtmb .vtpc .vtpd .vthb .vth .xdmf .xmf .series .case .encas .sos .mhd .nhdr .foam .visit .bov"
NO_DATA = ".md .log .txt .py .sh"


def entry_of_folder(folder: pathlib.Path) -> str:
    """The file, or the pattern of a series, through which a folder's data is opened."""
    names = [name for name in names_in(folder) if not name.startswith(".")]
    indexes = [name for name in names if os.path.splitext(name)[1].lower() in INDEXES.split() or name == "d3plot"]
    if len(indexes) == 1:
        return str(folder / indexes[0])
    if entry := foam.entry_of(folder):
        return str(entry)
    if volume := su2.volume_file_in(folder):
        return str(volume)
    has_only_tables = (folder / "postProcessing").is_dir()
    require(not has_only_tables, f"{folder} has no mesh. post.history({str(folder)!r}, name) reads its solver's tables")
    if folder.suffix == ".bp":
        return str(folder)
    data = [name for name in names if os.path.splitext(name)[1] not in ("", *NO_DATA.split())]
    data = data or [name for name in names if formats.recognise(Head.of(folder / name)).name == "AMReX"]
    shapes = {"*".join(split_name(name)[0]) for name in data}
    if len(shapes) != 1:
        choices = listed(indexes or names, 20)
        raise DataError(f"{folder} is a folder that is neither one case nor one series. Open one of: {choices}")
    return str(folder / (data[0] if len(data) == 1 else shapes.pop()))


def files_of(path: str, is_series: bool, notes: list[str]) -> list[str]:
    files = files_meant_by(path, is_series and not os.path.isdir(absolute(path)), notes)
    if len(files) == 1 and os.path.isdir(files[0]) and not formats.recognise(Head.of(files[0])).readers:
        return files_meant_by(entry_of_folder(pathlib.Path(files[0])), False, notes)
    return files


def format_of(head: Head) -> formats.Format:
    return formats.SERIES if formats.SERIES.recognises(head) else formats.recognise(head)


def companions_of(head: Head, found: set[pathlib.Path]) -> None:
    """Adds the files that it points at, and those that they point at. It refuses any of them that is cut short."""
    try:
        sizes.require_whole(head, format_of(head).least_size(head))
        names = format_of(head).companions(head)
    except DataError as error:
        raise DataError(f"{head.path}: {error}") from None
    for path in (pathlib.Path(os.path.normpath(head.path.parent / name)) for name in names if name):
        if path not in found:
            found.add(path)
            if (
                path.suffix.startswith((".pvt", ".vtm", ".xmf", ".xdmf", ".h5", ".hdf"))
                and path.is_file()
                and len(found) < 1000
            ):
                companions_of(Head.of(path), found)


def check_companions(files: list[str], name: str) -> list[Caveat]:
    first = Head.of(files[0])
    found: set[pathlib.Path] = set()
    companions_of(first, found)
    for file in files[1:] if found else files[1:][-1:]:  # Of a run that was killed, the last file is the short one.
        companions_of(Head.of(file), found)
    if not (missing := sorted(path for path in found if not path.exists())):
        return []
    require(
        format_of(first).may_be_ahead and len(missing) < len(found),
        f"{files[0]}: it needs {listed(missing)}, which {'is' if len(missing) == 1 else 'are'} missing",
    )
    text = (
        f"{len(missing)} of the files that {name} lists are missing, so some of its times will fail: {listed(missing)}."
    )
    return [caveat("times_left_out", text)]


def head_of_data(file: str) -> Head:
    """A .series file stands for the first file that it lists."""
    head = Head.of(file)
    names = formats.SERIES.companions(head) if formats.SERIES.recognises(head) else []
    return next((Head.of(head.path.parent / name) for name in names if (head.path.parent / name).exists()), head)


def identify(paths: list[str], is_series: bool) -> dict[str, Any]:
    notes: list[str] = []
    files = [file for path in paths for file in files_of(path, is_series, notes)]
    case = foam.case_of(pathlib.Path(files[0]))
    name = case.name if case else name_of_series(files)
    caveats, head = check_companions(files, name), head_of_data(files[0])
    record = formats.recognise(head)
    places = {"file": head.path, "folder": head.path.parent, "stem": head.path.with_suffix("")}
    return {
        "paths": list(map(absolute, paths)),
        "files": files,
        "name": name,
        "format": record.name,
        "may_be_table": record.name == "unknown" and looks_like_table(head.text),
        "is_mislabelled": head.has_extension(".vtk") and record.name != "legacy VTK",
        "advice": record.advice.format(**{key: repr(str(path)) for key, path in places.items()}),
        "notes": notes,
        "caveats": caveats,
    }


def prepare(format: str, **request: Any) -> dict[str, Any]:
    plan = Plan(**request)
    file, head = plan.files[0], head_of_data(plan.files[0])
    record = formats.of_reader(plan.reader, formats.BY_NAME[format])
    # A copy cannot take the place of a file that a .series names.
    if str(head.path) == file or record.name not in ("table", "Tecplot"):
        try:
            record.prepare(plan, head)
        except DataError as error:
            raise DataError(f"{file}: {error}") from None
    return dataclasses.asdict(plan)


@functools.lru_cache(32)
def described(reader: str, files: tuple[str, ...], version: str) -> Facts:
    describe = formats.of_reader(reader).describe
    return describe(list(map(head_of_data, files))) if describe else {}


def describe(reader: str, files: list[str]) -> Facts:
    """The facts are worked out again when one of the files, or its folder, has changed."""
    present = tuple(filter(os.path.exists, files))
    case = foam.case_of(pathlib.Path(present[0])) if present else None
    folders = [case, *(case / time for time in ["0", *foam.times_in(case)[-1:]])] if case else []
    return described(reader, present, version_of([*present, *map(str, folders)], "st_ctime_ns")) if present else {}


def version_of(files: list[str], clock: str = "st_mtime_ns") -> str:
    """It differs when one of the files has been written again."""
    statuses = ((file, os.stat(file)) for file in filter(os.path.exists, files))
    stamps = [(file, status.st_size, getattr(status, clock)) for file, status in statuses]
    return hashlib.sha1(ascii(stamps).encode(), usedforsecurity=False).hexdigest()[:16]


def run_apart(script: str, pvpython: str) -> str:
    """Runs a reader's trial in a pvpython of its own, and gives how it failed there, or ""."""
    program = pvpython or os.path.join(vtkProcessModule.GetProcessModule().GetSelfDir(), "pvpython")
    # The variables of an MPI job would make it try to join that job.
    variables = {name: value for name, value in os.environ.items() if not re.match("OMPI_|PMIX?_|PARAVIEW_MCP_", name)}
    with tempfile.TemporaryDirectory() as folder:
        trial, verdict = pathlib.Path(folder, "trial.py"), pathlib.Path(folder, "verdict")
        trial.write_text(script, encoding="utf-8")
        command = [program, "--dr", "--no-mpi", str(trial), str(verdict)]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=variables) as process:
            try:
                while process.returncode is None:
                    events.progress("", 0)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(0.05)
            finally:
                process.kill()
        return verdict.read_text(encoding="utf-8") if verdict.exists() else "crashed"
