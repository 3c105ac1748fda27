"""Makes a package importable from sources that are held in memory."""

import importlib.abc
import importlib.machinery
import linecache
import sys
import types
from typing import Any


class MemoryImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, package: str, sources: dict[str, str]) -> None:
        self.package = package
        self.sources = {package if name == "__init__" else f"{package}.{name}": text for name, text in sources.items()}

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if fullname not in self.sources:
            return None
        return importlib.machinery.ModuleSpec(fullname, self, is_package=fullname == self.package)

    def exec_module(self, module: types.ModuleType) -> None:
        source = self.sources[module.__name__]
        filename = f"<{module.__name__}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        exec(compile(source, filename, "exec"), vars(module))


def install(package: str, sources: dict[str, str]) -> None:
    sys.meta_path.insert(0, MemoryImporter(package, sources))
