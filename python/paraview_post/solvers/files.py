"""Reads a case's files, and remembers what was found for as long as they stay the same."""

import contextlib
import functools
import gzip
import mmap
import pathlib
from typing import Any, Callable, Iterator, TypeVar

Found = TypeVar("Found")


def stored(path: pathlib.Path) -> pathlib.Path | None:
    """The file itself, or its compressed form."""
    return next((one for one in (path, path.with_name(path.name + ".gz")) if one.is_file()), None)


def remembered(read: Callable[[pathlib.Path], Found]) -> Callable[[pathlib.Path], Found]:
    cached = functools.lru_cache(256)(lambda path, version: read(path))

    @functools.wraps(read)
    def of_present_version(path: pathlib.Path) -> Found:
        status = path.stat()
        return cached(path, (status.st_ino, status.st_size, status.st_ctime_ns))

    return of_present_version


@contextlib.contextmanager
def content(path: pathlib.Path) -> Iterator[Any]:
    """A plain file is mapped, so that only the parts which are looked at are read."""
    if path.suffix == ".gz":
        yield gzip.decompress(path.read_bytes())
    elif path.stat().st_size:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            yield mapped
    else:
        yield b""


def head(path: pathlib.Path, size: int = 4096) -> str:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return file.read(size).decode("latin-1")


def tail(path: pathlib.Path, size: int = 1 << 19) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - size))
        return file.read(size).decode("latin-1")


def logs_in(folder: pathlib.Path) -> list[pathlib.Path]:
    """The files that people send a solver's output to, the newest first."""
    found = {path for pattern in ("log*", "*.log", "*.out", "log*/*") for path in folder.glob(pattern)}
    plain = [path for path in sorted(found) if path.is_file() and path.suffix != ".gz"]
    return sorted(plain, key=lambda path: -path.stat().st_mtime)
