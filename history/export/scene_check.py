"""Makes a scene's script in three runs of pvpython: read the recorded states, write the script, and check it."""

import json
import pathlib
import sys
from typing import Any, Callable, Iterator

import numpy
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkImageReader2Factory

import scene_facts
from scene_facts import Facts, differences, named
from scene_script import Writer

HERE = pathlib.Path(__file__).resolve().parent
PICTURE_SIZE = [400, 300]
MOST_DIFFERING_SHARE = 0.001


def pixels_of(image: Any) -> Any:
    """By row, column and channel."""
    width, height, _ = image.GetDimensions()
    return vtk_to_numpy(image.GetPointData().GetScalars()).astype(int).reshape(height, width, -1)


def pictures() -> dict[str, Any]:
    found = {}
    for name, view in named("views").items():
        if view.GetXMLName() != "SpreadSheetView":
            view.ViewSize = PICTURE_SIZE
            found[name] = pixels_of(view.CaptureWindow(1))
    return found


def share_that_differs(a: Any, b: Any) -> float:
    """A hairline counts only if it is stark: a chart's text gets faint ones at its edges by chance."""
    if a.shape != b.shape:
        return 1
    difference = abs(a - b).max(axis=2)
    differs = difference > 8
    is_wide = differs[1:, 1:] & differs[:-1, 1:] & differs[1:, :-1]
    return float((is_wide | (difference[1:, 1:] > 128)).mean())


def read_picture(file: pathlib.Path) -> Any:
    """None for a file that is no picture."""
    reader = vtkImageReader2Factory.CreateImageReader2(str(file))
    if not reader:
        return None
    reader.SetFileName(str(file))
    reader.Update()
    return pixels_of(reader.GetOutput())


def file_differences(saved: pathlib.Path, made: pathlib.Path) -> Iterator[str]:
    """Compares the folder of what was really saved with that of what the script has saved."""
    for original in sorted(saved.iterdir()):
        copy = made / original.name
        if not copy.exists():
            yield f"the script does not write {original.name}"
        elif copy.read_bytes() == original.read_bytes():
            continue
        elif (picture := read_picture(original)) is None:
            yield f"{original.name} could not be compared with the script's, since it is no picture"
        elif (share := share_that_differs(picture, read_picture(copy))) > MOST_DIFFERING_SHARE:
            yield f"in the script's {original.name}, {share:.1%} of the pixels differ from what was saved"


def read(jobs: list[Facts]) -> None:
    """The last scene comes first, since pvpython draws nothing reliably after ResetSession."""
    scenes, frames, data = [], [], None
    for index, job in enumerate(reversed(jobs)):
        simple.ResetSession() if index else None
        for plugin in job["plugins"]:
            simple.LoadPlugin(plugin)
        simple.LoadState(job["state"])
        palette = simple.GetSettingsProxy("ColorPalette").SMProxy
        for name, values in job["palette"].items():
            for place, value in enumerate(values if palette.GetProperty(name) else []):
                palette.GetProperty(name).SetElement(place, value)
        palette.UpdateVTKObjects()
        for view in simple.GetViews():
            view.Update()
        scenes.append(scene_facts.scene_facts())
        is_animated = any(figure["function"] == "SaveAnimation" for figure in job["figures"])
        frames.append(scene_facts.frame_facts() if is_animated else None)
        if index == 0:
            numpy.savez(HERE / "pictures.npz", *pictures().values())
            data = scene_facts.data_facts()
    (HERE / "facts.json").write_text(json.dumps({"scenes": scenes[::-1], "frames": frames[::-1], "data": data}))


def write(jobs: list[Facts]) -> None:
    writer, facts = Writer(), json.loads((HERE / "facts.json").read_text())
    for plugin in sorted({plugin for job in jobs for plugin in job["plugins"]}):
        writer.run(f"LoadPlugin({plugin!r}, ns=globals())")
    for job, scene, frames in zip(jobs, facts["scenes"], facts["frames"]):
        if not writer.built or any(differences(scene, writer.built)):
            writer.build(scene, frames)
        elif frames:
            writer.match_time(scene["time"], frames)
        for figure in job["figures"]:
            writer.save(figure)
        writer.paragraph()
    left = list(differences(facts["scenes"][-1], scene_facts.scene_facts()))[:20]
    (HERE / "script.json").write_text(json.dumps({"script": writer.script(), "differences": left}))


def check(jobs: list[Facts]) -> None:
    facts = json.loads((HERE / "facts.json").read_text())
    found: list[str] = []
    figures = enumerate(stage for stage, job in enumerate(jobs) for _ in job["figures"])

    def compared(save: Callable[..., Any]) -> Callable[..., None]:
        def save_elsewhere(path: str, *arguments: Any, **options: Any) -> None:
            number, stage = next(figures)
            texts = list(differences(facts["scenes"][stage], scene_facts.scene_facts()))
            if frames := facts["frames"][stage]:
                texts += differences(frames, scene_facts.frame_facts(), "the animation's")
            (folder := HERE / "made" / str(number)).mkdir(parents=True)
            save(str(folder / pathlib.Path(path).name), *arguments, **options)
            texts += list(file_differences(HERE / "saved" / str(number), folder))[:3]
            found.extend(f"for {path}, {text}" for text in texts)

        return save_elsewhere

    simple.SaveScreenshot, simple.SaveAnimation = compared(simple.SaveScreenshot), compared(simple.SaveAnimation)
    try:
        exec(json.loads((HERE / "script.json").read_text())["script"], {})
    except Exception as error:
        found.append(f"the script raises {error!r}")
    found += differences(facts["scenes"][-1], scene_facts.scene_facts())
    for (name, picture), wanted in zip(pictures().items(), numpy.load(HERE / "pictures.npz").values()):
        if (share := share_that_differs(picture, wanted)) > MOST_DIFFERING_SHARE:
            found.append(f"in the picture of {name}, {share:.1%} of the pixels differ")
    found += differences(facts["data"], scene_facts.data_facts(), "the data of")
    (HERE / "differences.json").write_text(json.dumps(found[:20]))


def main() -> None:
    {"read": read, "write": write, "check": check}[sys.argv[1]](json.loads((HERE / "jobs.json").read_text()))
