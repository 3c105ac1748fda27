"""Has each figure that a step saves judged as it is in its file, and previews those that the engine cannot read."""

import contextlib
import os
import pathlib
from typing import Any, Callable, Iterator

from . import current_step, figures, host, results
from .plot_checks import Finding, Watch, finding

MOST_JUDGED = 6  # In one step, since each costs a render.
VECTOR_FORMATS = (".pdf", ".svg", ".svgz", ".eps", ".ps")

_findings: list[Finding] = []
_budget = 0


def begin(judges: bool) -> None:
    global _budget
    _budget = MOST_JUDGED if judges else 0


def take() -> list[Finding]:
    taken = _findings[:]
    _findings.clear()
    return taken


def spend_budget() -> bool:
    global _budget
    _budget -= 1
    return _budget >= 0


@contextlib.contextmanager
def judged(views: list[Any], last_file: str) -> Iterator[None]:
    ids = [view.GetGlobalID() for view in views] if spend_budget() else []
    for view in ids:
        host.watch_saving(view)
    file = ""
    try:
        yield
        file = last_file
    finally:
        for view in ids:
            current_step.attempt(host.judge_saved, view, os.fsencode(file))


def judge_panel(view: Any) -> None:
    if current_step.is_running() and spend_budget():
        current_step.attempt(host.judge_saved, view.GetGlobalID(), b"")


def picture_of(view: Any) -> bytes:
    image = view.CaptureWindow(1)
    image.UnRegister(None)  # The caller owns it.
    return figures.png_of(image)


def check_export(path: pathlib.Path, view: Any, params: dict[str, Any]) -> None:
    if path.suffix.lower() not in VECTOR_FORMATS or not path.exists():
        return
    figures.add([("", picture_of(view))], str(path.absolute()))
    if not view.IsA("vtkSMRenderViewProxy"):
        return
    has = path.read_bytes().__contains__
    if any(map(has, (b"<image", b"/Subtype /Image", b"colorimage"))):
        width, height = view.ViewSize
        text = f"is really a bitmap of {width} × {height} pixels. post.figure gives the dpi that you choose."
        _findings.append(finding("bitmap", path.name, f"{path.name} {text}"))
    elif has(b"<svg") and params.get("Rasterize3Dgeometry", True):
        text = "lacks the picture, since this ParaView cannot put a bitmap into an SVG. post.figure can."
        _findings.append(finding("bitmap", path.name, f"{path.name} {text}"))


def save_plot(original: Callable[..., Any], figure: Any, fname: Any, *args: Any, **params: Any) -> Any:
    if not isinstance(fname, (str, os.PathLike)):  # Our own previews go into memory.
        return original(figure, fname, *args, **params)
    watch, path, judges = Watch(), os.path.abspath(fname), spend_budget()
    with watch.watching() if judges else contextlib.nullcontext():
        result = original(figure, fname, *args, **params)
    if judges:
        current_step.attempt(lambda: _findings.extend(watch.findings(figure, os.path.basename(path))))
    if path.lower().endswith(VECTOR_FORMATS) and figures.has_room() and figure not in figures.saved_plots:
        current_step.attempt(lambda: figures.add([("", figures.png_of(figure))], path))
    figures.saved_plots.add(figure)
    current_step.attempt(results.note_plot, figure, fname, params)
    return result
