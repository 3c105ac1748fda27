"""Notes what a case reads, and keeps what it writes in its own folder, wherever the task's code says to write it."""

import contextlib
import importlib.util
import os
import pathlib
import sys
import tempfile
from typing import Any, Iterator

import matplotlib

from ..installation import installed_folders, is_installed
from .confinement import confine_to
from .wrapping import Function

WRITERS = "os.mkdir numpy.save numpy.savez numpy.savez_compressed numpy.savetxt " + " ".join(
    f"paraview.simple.{name}" for name in ("SaveData", "SaveState", "CreateWriter", "WriteImage", "ExportScene")
)
PATH_KEYWORDS = ("filename", "fname", "file", "path")
PROGRAMS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec", "os.fork")
CONTACTS = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
# By audit event, the positions of the paths that it changes.
CHANGES = {"os.remove": [0], "os.rmdir": [0], "os.rename": [0, 1], "os.truncate": [0], "os.chmod": [0]}
CHANGES |= {"os.symlink": [1], "os.link": [1]}
OWN_NAMES = ("case.json", "log.txt")


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def whole(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))


def with_path(original: Function, change: Function, args: Any, keywords: dict[str, Any]) -> Any:
    args = [*map(change, args[:1]), *args[1:]]
    return original(*args, **{key: change(value) if key in PATH_KEYWORDS else value for key, value in keywords.items()})


class CaseFiles:
    def __init__(self, folder: str, allows_effects: bool, may_delete: bool, written_by_task: list[str]) -> None:
        self.may_delete = may_delete
        self.folder, self.allows_effects, self.written_by_task = folder, allows_effects, set(written_by_task)
        self.scratch = tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp()
        self.caches = [matplotlib.get_cachedir(), matplotlib.get_configdir()]
        self.moved: dict[str, str] = {}
        self.read: set[str] = set()
        self.unseen_input = ""
        self.is_watching = True

    def is_free_to_write(self, path: str) -> bool:
        folders = tuple(os.path.join(one, "") for one in (self.folder, self.scratch, *self.caches))
        return path == os.devnull or os.path.join(path, "").startswith(folders)

    def for_writing(self, given: Any) -> Any:
        if not (self.is_watching and is_path(given)) or self.is_free_to_write(path := whole(given)):
            return given
        if path not in self.moved:
            name = os.path.basename(path)
            while name in OWN_NAMES or os.path.join(self.folder, name) in self.moved.values():
                name = f"{os.path.basename(os.path.dirname(path))}_{name}"
            self.moved[path] = os.path.join(self.folder, name)
        return self.moved[path]

    def for_reading(self, given: Any) -> Any:
        return self.moved.get(whole(given), given) if self.moved and is_path(given) else given

    def writing(self, original: Function, *args: Any, **keywords: Any) -> Any:
        return with_path(original, self.for_writing, args, keywords)

    def reading(self, original: Function, *args: Any, **keywords: Any) -> Any:
        return with_path(original, self.for_reading, args, keywords)

    def open_file(self, original: Function, file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        return original(
            (self.for_writing if set(mode) & set("wax") else self.for_reading)(file), mode, *args, **keywords
        )

    def remove(self, original: Function, path: Any, **keywords: Any) -> None:
        if whole(self.for_reading(path)) not in self.written_by_task:
            original(self.for_reading(path), **keywords)

    def note_read(self, path: str) -> None:
        if pathlib.PurePath(path).parent.name == "__pycache__":
            path = importlib.util.source_from_cache(path)
        if not (is_installed(path) or self.is_free_to_write(path) or os.path.isdir(path)) and (
            os.path.isfile(path) or not (os.path.exists(path) or path.endswith(".py"))
        ):
            self.read.add(path)

    def require(self, is_allowed: bool, what: str) -> None:
        if not is_allowed:
            raise PermissionError(f"a case may not {what}, unless the study has allow_effects")

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_watching:
            return
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if event == "open" and not writes and is_path(arguments[0]):
            self.note_read(whole(arguments[0]))
        for position in [0] if writes else CHANGES.get(event, []):
            is_in_open_folder = event in ("os.remove", "os.rmdir") and arguments[1] != -1
            if (
                not is_path(arguments[position])
                or is_in_open_folder
                or self.is_free_to_write(path := whole(arguments[position]))
            ):
                continue
            if writes or position == 1:
                raise PermissionError(f"a case may only write into its own folder, and not to {path}")
            self.require(self.may_delete, f"change or delete {path}")
        if event == "shutil.rmtree" and not self.is_free_to_write(whole(arguments[0])):
            self.require(self.may_delete, f"delete {arguments[0]}")
        if event in PROGRAMS + CONTACTS:
            self.require(self.allows_effects, "run a program" if event in PROGRAMS else "contact a host")
            self.unseen_input = "it ran a program" if event in PROGRAMS else "it contacted a host"

    @contextlib.contextmanager
    def unwatched(self) -> Iterator[None]:
        earlier, self.is_watching = self.is_watching, False
        try:
            yield
        finally:
            self.is_watching = earlier

    def watch(self) -> None:
        sys.dont_write_bytecode = True
        shaders = os.environ.get("MESA_SHADER_CACHE_DIR") or os.path.expanduser("~/.cache/mesa_shader_cache")
        confine_to([self.folder, self.scratch, "/dev", shaders, *self.caches], self.may_delete)
        installed_folders()  # Finding them opens files, which the hook would hear of.
        sys.addaudithook(self.audit)
