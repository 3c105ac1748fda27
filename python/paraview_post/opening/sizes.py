"""The least size that a file must have by its own header. Readers fill up a shorter one with zeros, or crash."""

import math
import re
import struct

import numpy

from ..errors import require
from . import netcdf_file
from .images import header_value, numbers_in
from .plan import Head

NETCDF_BYTES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 4, 6: 8, 7: 1, 8: 2, 9: 4, 10: 8, 11: 8}  # By type.
NRRD_BYTES = {"8|char": 1, "16|short": 2, "64|double|long ?long": 8, "32|int|float": 4}
TIFF_TAGS_OF_PIXELS = ((273, 279), (324, 325))  # The places and the sizes of strips, and of tiles.
AMREX_BLOCK = re.compile(rb"FAB \(\((\d+),.*\(\(([-\d,]+)\) \(([-\d,]+)\) \([\d,]+\)\) (\d+)\n")


def of_hdf5(head: Head) -> int:
    """The superblock has the address of the file's end, at a place that depends on its version."""
    place = {0: 40, 1: 44}.get(head.start[8], 28) if len(head.start) > 52 else 0
    return int(struct.unpack_from("<Q", head.start, place)[0]) if place else 52


def of_netcdf(head: Head) -> int:
    if head.start.startswith(b"\x89HDF"):
        return of_hdf5(head)
    with netcdf_file.opened(head.path) as file:
        return sum(math.prod(one.shape) * NETCDF_BYTES[one.kind] for one in file.variables.values())


def of_stl(head: Head) -> int:
    if not re.match(rb"\s*solid[^\0]*facet", head.start[:1000]):
        return 84 + 50 * int.from_bytes(head.start[80:84], "little")
    with head.path.open("rb") as file:
        size = file.seek(0, 2)
        file.seek(max(0, size - 1000))
        require(re.search(rb"end ?solid", file.read(), re.I), "it is cut short: it has no endsolid")
    return 0


def of_nrrd(head: Head) -> int:
    header = re.search(rb"\r?\n\r?\n", head.start)
    width = next((size for names, size in NRRD_BYTES.items() if re.search(names, header_value(head, "type", ":"))), 0)
    is_plain = header_value(head, "encoding", ":") == "raw" and not header_value(head, "data ?file", ":")
    values = int(math.prod(numbers_in(header_value(head, "sizes", ":"))))
    require(header or header_value(head, "data ?file", ":"), "it is cut short: its header has no end")
    return header.end() + width * values if header and is_plain else 0


def of_tiff(head: Head) -> int:
    """Each page says where its strips or tiles are, and where the next page is. Pillow would stop at a missing one."""
    order = "<" if head.start.startswith(b"II") else ">"

    def numbers(kind: str, place: int, count: int = 1) -> list[int]:
        require_whole(head, place + count * numpy.dtype(kind).itemsize)
        return list(numpy.fromfile(head.path, order + kind, count, offset=place).tolist())

    def values(entry: int) -> list[int]:
        kind, [count] = "u2" if numbers("u2", entry + 2) == [3] else "u4", numbers("u4", entry + 4)
        return numbers(kind, entry + 8 if count * int(kind[1]) <= 4 else numbers("u4", entry + 8)[0], count)

    least, page, seen = 0, numbers("u4", 4)[0], {0}
    while page not in seen:
        seen.add(page)
        end = page + 2 + 12 * numbers("u2", page)[0]
        entries = {numbers("u2", entry)[0]: entry for entry in range(page + 2, end, 12)}
        for starts, sizes in (pair for pair in TIFF_TAGS_OF_PIXELS if set(pair) <= entries.keys()):
            least = max(least, *(start + size for start, size in zip(values(entries[starts]), values(entries[sizes]))))
        page = numbers("u4", end)[0]
    return least


def of_dicom_slice(head: Head) -> int:
    """The pixels come last, after their tag and their length."""
    pixels = re.search(rb"\xe0\x7f\x10\x00(?:O[BW]\0\0)?(.{4})", head.start, re.S)
    length = int.from_bytes(pixels[1], "little") if pixels else 0
    return pixels.end() + length if pixels and length != 0xFFFFFFFF else 0


def of_amrex(head: Head) -> int:
    """A plot file is a folder, so this checks its parts itself. A run that is killed leaves the last ones short."""
    lines = (head.path / "Header").read_text("latin-1").split("\n")
    levels = [line for line in lines if re.fullmatch(r"Level_\d+/\w+", line)]
    finest = lines[int(lines[1]) + 4 :][:1] if lines[1:] and lines[1].isdigit() else []
    require(finest == [str(len(levels) - 1)], "its Header is cut short")
    for level in map(head.path.joinpath, levels):
        index = level.with_name(level.name + "_H")
        text = index.read_text("latin-1") if index.exists() else ""
        blocks = [(name, int(offset)) for name, offset in re.findall(r"FabOnDisk: (\S+) (\d+)\n", text)]
        require(blocks and len(blocks) == text.count("(("), f"{index} is missing or cut short")
        for name, offset in dict(sorted(blocks)).items():
            require(level.with_name(name).exists(), f"{level.with_name(name)} is missing")
            with level.with_name(name).open("rb") as file:
                file.seek(offset)
                block = AMREX_BLOCK.match(file.readline(1000))
                counts = (
                    [int(b) - int(a) + 1 for a, b in zip(block[2].split(b","), block[3].split(b","))] if block else []
                )
                end = file.tell() + int(block[1]) * int(block[4]) * math.prod(counts) if block else offset + 1
                require(file.seek(0, 2) >= end, f"{file.name} is cut short")
    return 0


def require_whole(head: Head, least: int) -> None:
    size = head.path.stat().st_size
    require(size >= least, f"it is cut short: it has {size} bytes, and its header needs {least}")
