"""The names of the files that ParaView's writers will write. Nothing else beside them counts as a step's."""

import os
from typing import Any

from paraview import servermanager

from . import current_step, host

SIDECARS = {".xmf": [".h5"], ".xdmf": [".h5"], ".mhd": [".raw", ".zraw"], ".obj": [".mtl"]}
MOVIES = (".avi", ".ogv", ".ogg", ".mp4")


def with_sidecars(file: str) -> list[str]:
    stem, extension = os.path.splitext(file)
    return [file] + [stem + sidecar for sidecar in SIDECARS.get(extension.lower(), [])]


def numbered(file: str, suffix: str, numbers: range) -> list[str]:
    stem, extension = os.path.splitext(file)
    return [stem + (suffix % number if "%" in suffix else suffix.format(number)) + extension for number in numbers]


def of_writer(writer: Any) -> list[str]:
    def value(name: str, default: Any = None) -> Any:
        return writer.GetProperty(name).GetElement(0) if writer.GetProperty(name) else default

    files = with_sidecars(value("FileName"))
    if value("WriteTimeSteps"):
        source = servermanager.vtkSMPropertyHelper(writer, "Input").GetAsProxy()
        count = max(source.GetDataInformation().GetNumberOfTimeSteps(), time_step_count(source), 1)
        files += numbered(files[0], value("FileNameSuffix", "_%d"), range(count)) + [files[0] + ".series"]
    return files


def time_step_count(source: Any) -> int:
    """The most that anything upstream has, for a source that has not run yet."""
    own = source.GetProperty("TimestepValues")
    producers = map(source.GetProducerProxy, range(source.GetNumberOfProducers()))
    return max([int(own.GetNumberOfElements()) if own else 0, *map(time_step_count, producers)])


def frames_of(scene: Any, params: dict[str, Any]) -> range:
    snaps = scene.PlayMode == "Snap To TimeSteps"
    count = len(list(scene.TimeKeeper.GetProperty("TimestepValues"))) if snaps else scene.NumberOfFrames
    first, last = params.get("FrameWindow", (0, max(count, 1) - 1))
    return range(first, last + 1)


def of_animation(file: str, scene: Any, params: dict[str, Any]) -> list[str]:
    if file.lower().endswith(MOVIES):
        return [file]
    return numbered(file, params.get("SuffixFormat", ".%04d"), frames_of(scene, params)) or [file]


def announce(files: list[str], is_on_server: bool = False) -> None:
    if is_on_server and servermanager.ActiveConnection.IsRemote():
        host.note_untracked(f"wrote {ascii(files[0])[1:-1]} on the server")
        return
    host.writer_will_write([os.fsencode(file) for file in files])
    if not os.path.isdir(folder := os.path.dirname(os.path.abspath(files[0]))):
        current_step.hint(f"There is no folder {folder}, so the file cannot be written. os.makedirs makes it.")


def asks_for_server(params: dict[str, Any]) -> bool:
    client = servermanager.vtkPVSession.CLIENT
    return bool(params.get("location", client) != client)
