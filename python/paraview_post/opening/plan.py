"""What is known of a file before a reader has it, and the plan that a format's record makes of that."""

import dataclasses
import hashlib
import os
import pathlib
import shutil
import tempfile
from typing import Any, Callable

from ..caveats import Caveat

HEAD_BYTES = 1 << 16
MOST_NOTES = 6
Facts = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Head:
    path: pathlib.Path
    start: bytes  # The file's first 64 KB. A folder has none.

    @classmethod
    def of(cls, path: str | pathlib.Path) -> "Head":
        if not os.path.isfile(path):
            return cls(pathlib.Path(path), b"")
        with open(path, "rb") as file:
            return cls(pathlib.Path(path), file.read(HEAD_BYTES))

    @property
    def text(self) -> str:
        return self.start.decode("latin-1")

    def has_extension(self, extensions: str) -> bool:
        """`extensions` are like ".csv .tsv"."""
        return self.path.suffix.lower() in extensions.split()


@dataclasses.dataclass
class Plan:
    """How to read some files with one reader. It holds only what JSON can, since a server may have made it."""

    reader: str
    files: list[str]
    given: dict[str, Any]  # The properties that the caller has chosen, which are respected.
    decimal: str = "auto"
    folder_for_copies: str = ""
    properties: dict[str, Any] = dataclasses.field(default_factory=dict)  # Only those that this ParaView has are set.
    lists_to_fill: list[str] = dataclasses.field(default_factory=list)  # Properties in which all entries are chosen.
    # A module of `filters` and its arguments, which read the files where ParaView's own readers cannot.
    script: tuple[str, dict[str, Any]] | None = None
    corrections: list[tuple[str, dict[str, Any]]] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    caveats: list[Caveat] = dataclasses.field(default_factory=list)
    copies: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    suspicion: str = ""  # If it is set, a warning of the reader means that it has misread the file, and this is why.

    def note(self, text: str) -> None:
        if len(self.notes) < MOST_NOTES and text not in self.notes:
            self.notes.append(text)

    def keep_copy(self, original: str, status: os.stat_result, name: str, write: Callable[[pathlib.Path], None]) -> str:
        """Gives the path of a cleaned copy, which `write` makes. `status` is the original's before it was read.

        The folder is named after its content, so that a state which was saved earlier still finds what it read.
        """
        root = pathlib.Path(self.folder_for_copies or pathlib.Path.home() / ".cache/paraview-post/tables")
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = pathlib.Path(tempfile.mkdtemp(dir=root))
        try:
            write(draft / name)
            digest = hashlib.sha1(os.fsencode(f"{original} {self.decimal}"), usedforsecurity=False)
            for written in sorted(draft.iterdir()):
                with written.open("rb") as file:
                    while block := file.read(1 << 20):
                        digest.update(block)
            copy = root / digest.hexdigest()[:20] / name
            copy.parent.mkdir(mode=0o700, exist_ok=True)
            for written in draft.iterdir():
                if not (copy.parent / written.name).exists():
                    written.chmod(0o600)
                    written.replace(copy.parent / written.name)
        finally:
            shutil.rmtree(draft)
        known = {"size": status.st_size, "modified_ns": status.st_mtime_ns, "decimal": self.decimal}
        self.copies.append({"copy": str(copy), "original": original} | known)
        return str(copy)
