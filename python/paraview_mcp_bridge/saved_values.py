"""Saves the contents of the objects that some code can reach, to compare them afterwards and put them back.

Containers, arrays and objects of a step's own classes are copied. Anything else is only compared, by a checksum.
"""

import collections
import functools
import io
import operator
import pickle
import sys
import types
import zlib
from typing import Any, Callable, Iterable, Iterator

from vtkmodules.vtkCommonCore import vtkObject, vtkObjectBase

from . import compat

MOST_OBJECTS = 100_000
MOST_BYTES_COPIED = 64 << 20
IMMUTABLE = {type(None), bool, int, float, complex, str, bytes, range, slice}
CONTAINERS = (list, dict, set, collections.deque, bytearray)


class Content:
    """What one object held, and how to tell and to undo a change of that."""

    def __init__(self, has_changed: Callable[[], bool], put_back: Callable[[], object] | None = None) -> None:
        self.has_changed, self.put_back = has_changed, put_back


class Checksum:
    """A file for pickle to write to, so that no copy of a large object is made."""

    def __init__(self, value: object) -> None:
        self.sum = 0
        pickle.Pickler(self, pickle.HIGHEST_PROTOCOL).dump(value)

    def write(self, data: Any) -> None:
        self.sum = zlib.crc32(data.raw() if isinstance(data, pickle.PickleBuffer) else data, self.sum)


def compared_by(measure: Callable[[], object], put_back: Callable[[Any], object] | None = None) -> Content:
    earlier = measure()
    return Content(lambda: measure() != earlier, functools.partial(put_back, earlier) if put_back else None)


def content_of_container(value: Any) -> Content:
    kind: Any = next(kind for kind in (collections.OrderedDict, *CONTAINERS) if isinstance(value, kind))

    def items() -> list[Any]:
        return [*kind.keys(value), *kind.values(value)] if isinstance(value, dict) else list(kind.__iter__(value))

    def has_changed() -> bool:
        now = items()
        return len(now) != len(earlier) or not all(map(operator.is_, now, earlier))

    def put_back() -> None:
        kind.clear(value)
        if isinstance(value, dict):
            kind.update(value, zip(earlier, earlier[len(earlier) // 2 :]))
        else:
            (kind.update if kind is set else kind.extend)(value, earlier)

    earlier = items()
    return Content(has_changed, put_back)


def content_of_array(array: Any, may_copy: bool) -> Content:
    numpy = sys.modules["numpy"]
    if not may_copy:
        return compared_by(lambda: Checksum(numpy.asarray(array)).sum)
    copy = numpy.array(array)

    def put_back() -> None:
        array.shape = copy.shape
        numpy.copyto(numpy.asarray(array), copy)

    return Content(
        lambda: bool(array.shape != copy.shape or numpy.asarray(array).tobytes() != copy.tobytes()), put_back
    )


def content_of_class(kind: type) -> Content:
    def put_back(earlier: dict[str, int]) -> None:
        for name in vars(kind).keys() - earlier.keys():
            delattr(kind, name)
        for name, value in attributes.items():
            if vars(kind).get(name) is not value:
                setattr(kind, name, value)

    attributes = dict(vars(kind))
    return compared_by(lambda: {name: id(value) for name, value in vars(kind).items()}, put_back)


def content_of_cell(cell: types.CellType) -> Content:
    held = cell.cell_contents
    return Content(lambda: cell.cell_contents is not held, lambda: setattr(cell, "cell_contents", held))


def global_names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from global_names_in(inner)


class SavedValues:
    def __init__(self, variables: dict[str, Any], roots: dict[str, Any]) -> None:
        """`roots` are what the code names. Its functions lead to further ones among `variables`."""
        self.variables = variables
        self.contents: list[tuple[str, Content]] = []
        self.unchecked: set[str] = set()
        self.seen: dict[int, object] = {}  # It holds each, so that no id is used again.
        self.bytes_left = MOST_BYTES_COPIED
        self.pending = collections.deque(roots.items())
        while self.pending:
            name, value = self.pending.popleft()
            if type(value) in IMMUTABLE or id(value) in self.seen:
                continue
            self.seen[id(value)] = value
            try:
                if len(self.seen) > MOST_OBJECTS:
                    raise MemoryError
                if content := self.save(name, value):
                    self.contents.append((name, content))
            except Exception:  # An object's own code runs when it is pickled, and may raise anything.
                self.unchecked.add(name)

    def follow(self, name: str, parts: Iterable[Any]) -> None:
        if not set(map(type, parts)) <= IMMUTABLE:
            self.pending.extend((name, part) for part in parts)

    def save(self, name: str, value: Any) -> Content | None:
        """Follows what the object holds, and gives its own content if that can change."""
        kind, numpy = type(value), sys.modules.get("numpy")
        package = (value if issubclass(kind, type) else kind).__module__.partition(".")[0]
        is_plain = package in ("__main__", "vtkmodules") or kind is types.SimpleNamespace
        if (
            package in ("paraview", "paraview_mcp_bridge")
            or issubclass(kind, types.ModuleType)
            or compat.camera_in(value)
        ):
            return None  # The scene is put back by other means, and imports stay.
        if issubclass(kind, vtkObjectBase):
            is_data = issubclass(kind, vtkObject) and not kind.__name__.startswith(("vtkSM", "vtkPV"))
            return compared_by(value.GetMTime) if is_data else None
        if issubclass(kind, type):
            self.follow(name, [*vars(value).values(), *value.__bases__] if package == "__main__" else [])
            return content_of_class(value) if package == "__main__" else None
        if issubclass(kind, types.FunctionType):
            if value.__globals__ is self.variables:
                names = set(global_names_in(value.__code__)) & self.variables.keys()
                self.pending.extend((each, self.variables[each]) for each in names)
                self.follow(name, [value.__defaults__, value.__kwdefaults__, vars(value), *(value.__closure__ or ())])
            return None
        if issubclass(kind, types.CellType):
            self.follow(name, [value.cell_contents])
            return content_of_cell(value)
        if kind in (types.MethodType, types.BuiltinFunctionType, staticmethod, classmethod, property):
            self.follow(name, [getattr(value, part, None) for part in ("__self__", "__func__", "fget", "fset")])
            return None
        if kind in (types.GetSetDescriptorType, types.MemberDescriptorType):
            return None
        if issubclass(kind, io.IOBase) and kind not in (io.StringIO, io.BytesIO):
            return compared_by(value.tell, value.seek) if not value.closed and value.seekable() else None

        is_array = numpy is not None and issubclass(kind, numpy.ndarray)
        has_attributes = (is_plain or is_array) and hasattr(value, "__dict__") and not hasattr(kind, "__slots__")
        if has_attributes:
            self.follow(name, [vars(value), kind])
        if is_array:
            self.follow(name, value.ravel().tolist() if value.dtype.hasobject else [])
            self.bytes_left -= value.nbytes
            return content_of_array(value, self.bytes_left >= 0)
        if issubclass(kind, (tuple, frozenset, *CONTAINERS)):
            self.follow(name, [*value.keys(), *value.values()] if issubclass(kind, dict) else value)
            return content_of_container(value) if issubclass(kind, CONTAINERS) else None
        return None if has_attributes else compared_by(lambda: Checksum(value).sum)

    def put_back(self) -> tuple[set[str], set[str]]:
        """Gives the names of the variables whose contents were put back, and of those that stay changed."""
        restored, changed = set(), set()
        for name, content in self.contents:
            try:
                if content.put_back and content.has_changed():
                    content.put_back()
                    restored.add(name)
                if content.has_changed():
                    changed.add(name)
            except Exception:  # It has been closed, for one, or can no longer be pickled.
                changed.add(name)
        return restored, changed
