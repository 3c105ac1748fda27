"""The header and the small variables of a NetCDF file, read with the netCDF library that ParaView has loaded."""

import contextlib
import ctypes
import dataclasses
import functools
import math
import os
import pathlib
import sys
from typing import Any, Iterator

from vtkmodules import vtkIONetCDF

from ..errors import DataError

GLOBAL = -1
CHAR, FLOAT, DOUBLE, STRING = 2, 5, 6, 12
LONGEST_NAME = 256
MOST_DIMENSIONS = 1024


@functools.cache
def library() -> ctypes.CDLL:
    """A module's handle leads to the functions of the libraries that it links to, except on Windows."""
    if sys.platform == "win32":
        folders = pathlib.Path(vtkIONetCDF.__file__).parents
        found = (
            file for folder in folders for file in folder.glob("*netcdf*.dll") if "ionetcdf" not in file.name.lower()
        )
        return ctypes.CDLL(str(next(found)))
    return ctypes.CDLL(vtkIONetCDF.__file__)


def call(function: str, *arguments: Any) -> None:
    """The copy that VTK bundles has a prefix on its names."""
    prefix = "" if hasattr(library(), "nc_open") else "vtknetcdf_"
    if status := getattr(library(), f"{prefix}nc_{function}")(*arguments):
        explain = getattr(library(), f"{prefix}nc_strerror")
        explain.restype = ctypes.c_char_p
        raise DataError(f"it is cut short, damaged or of another format ({explain(status).decode()})")


def asked(function: str, *arguments: Any, kind: Any = ctypes.c_int) -> Any:
    """For a function that answers through its last argument."""
    answer = kind()
    call(function, *arguments, ctypes.byref(answer))
    return answer.value


@dataclasses.dataclass
class Variable:
    index: int
    name: str
    kind: int
    dimensions: list[str]
    shape: list[int]
    attributes: dict[str, Any]  # Each is a text, or a list of numbers.

    def text(self, attribute: str) -> str:
        value = self.attributes.get(attribute)
        return value if isinstance(value, str) else ""

    def numbers(self, attribute: str) -> list[float]:
        value = self.attributes.get(attribute)
        return value if isinstance(value, list) else []


class NetCdfFile:
    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.attributes = self.attributes_of(GLOBAL)
        variables = map(self.variable_at, range(asked("inq_nvars", handle)))
        self.variables = {variable.name: variable for variable in variables}

    def name_of(self, function: str, *place: int) -> str:
        name: bytes = asked(function, self.handle, *place, kind=ctypes.c_char * (LONGEST_NAME + 1))
        return name.decode(errors="replace")

    def attribute(self, owner: int, name: bytes) -> Any:
        place = self.handle, owner, name
        kind, length = asked("inq_atttype", *place), asked("inq_attlen", *place, kind=ctypes.c_size_t)
        if kind == CHAR:
            return asked("get_att_text", *place, kind=ctypes.c_char * (length + 1)).decode(errors="replace")
        if kind > STRING or not length:
            return None
        values = ((ctypes.c_char_p if kind == STRING else ctypes.c_double) * length)()
        call("get_att_string" if kind == STRING else "get_att_double", *place, values)
        return (values[0] or b"").decode(errors="replace") if kind == STRING else list(values)

    def attributes_of(self, owner: int) -> dict[str, Any]:
        names = [self.name_of("inq_attname", owner, at) for at in range(asked("inq_varnatts", self.handle, owner))]
        return {name: self.attribute(owner, name.encode()) for name in names}

    def variable_at(self, index: int) -> Variable:
        all_ids = (ctypes.c_int * MOST_DIMENSIONS)()
        call("inq_vardimid", self.handle, index, all_ids)
        ids = all_ids[: asked("inq_varndims", self.handle, index)]
        return Variable(
            index,
            self.name_of("inq_varname", index),
            asked("inq_vartype", self.handle, index),
            [self.name_of("inq_dimname", one) for one in ids],
            [asked("inq_dimlen", self.handle, one, kind=ctypes.c_size_t) for one in ids],
            self.attributes_of(index),
        )

    def numbers(self, name: str) -> list[float]:
        """All of a variable, flat. It gives none if there is no such variable of numbers."""
        variable = self.variables.get(name)
        if not variable or variable.kind == CHAR or variable.kind >= STRING:
            return []
        values = (ctypes.c_double * math.prod(variable.shape))()
        call("get_var_double", self.handle, variable.index, values)
        return list(values)

    def texts(self, name: str) -> list[str]:
        """The rows of a variable of characters."""
        variable = self.variables.get(name)
        if not variable or variable.kind != CHAR or not math.prod(variable.shape):
            return []
        characters, width = (ctypes.c_char * math.prod(variable.shape))(), variable.shape[-1]
        call("get_var_text", self.handle, variable.index, characters)
        rows = (characters.raw[start : start + width] for start in range(0, len(characters), width))
        return [row.partition(b"\0")[0].decode(errors="replace").strip() for row in rows]


@contextlib.contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[NetCdfFile]:
    handle = asked("open", os.fsencode(path), 0)
    try:
        yield NetCdfFile(handle)
    finally:
        call("close", handle)
