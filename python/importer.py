"""Makes packages importable from sources that are held in memory."""

import importlib.abc
import importlib.machinery
import linecache
import sys
import types
from typing import Any


class MemoryImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, files: dict[str, str]) -> None:
        """Takes the texts by their paths, such as "package/module.py"."""
        names = (path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in files)
        self.sources = dict(zip(names, files.values()))
        self.packages = {name.rpartition(".")[0] for name in self.sources}

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if fullname not in self.sources:
            return None
        return importlib.machinery.ModuleSpec(fullname, self, is_package=fullname in self.packages)

    def get_source(self, fullname: str) -> str:
        return self.sources[fullname]

    def exec_module(self, module: types.ModuleType) -> None:
        source = self.sources[module.__name__]
        filename = f"<{module.__name__}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        exec(compile(source, filename, "exec"), vars(module))


def install(files: dict[str, str]) -> None:
    sys.meta_path.insert(0, MemoryImporter(files))
