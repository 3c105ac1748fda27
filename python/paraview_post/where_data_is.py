"""Runs a function of `analysis.questions`, `opening.questions` or `solvers.questions`: here, or on a server."""

import ast
import base64
import functools
import hashlib
import importlib.util
import io
import json
from typing import Any

from paraview import servermanager

from . import events
from .errors import DataError

ANALYSIS, OPENING, SOLVERS = "analysis.questions", "opening.questions", "solvers.questions"
# A server need not have this package, so a programmable filter takes the modules there once, and brings one text back.
SCRIPT = """
import base64, importlib.util, io, json, sys
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkParallelCore import vtkMultiProcessController

class Importer:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_loader(name, self, is_package=name in packages) if name in sources else None
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        exec(sources[module.__name__], vars(module))

def encode(value):
    importlib.import_module("numpy").save(stream := io.BytesIO(), value)
    return value.item() if value.ndim == 0 else {"#array": base64.b64encode(stream.getvalue()).decode()}

if sources:
    packages = {name.rpartition(".")[0] for name in sources}
    sys.meta_path.append(Importer())
ports = range(self.GetNumberOfInputConnections(0) if self.GetNumberOfInputPorts() else 0)
outputs = [self.GetInputDataObject(0, index) for index in ports]
try:
    if module not in sys.modules and not sources:
        reply = json.dumps({"needs_sources": True})
    elif outputs or not vtkMultiProcessController.GetGlobalController().GetLocalProcessId():
        function = getattr(importlib.import_module(module), function)
        reply = json.dumps({"value": function(*outputs, **json.loads(arguments))}, default=encode)
    else:
        reply = str(importlib.import_module(module))
except Exception as error:
    reply = json.dumps({"error": str(error), "type": type(error).__name__})
column = vtkStringArray()
column.SetName("reply")
column.InsertNextValue(reply)
self.GetOutputDataObject(0).AddColumn(column)
"""


def are_files_here() -> bool:
    return not servermanager.ActiveConnection.IsRemote()


def is_all_here() -> bool:
    return are_files_here() and servermanager.ActiveConnection.GetNumberOfDataPartitions() == 1


def source_text(module: str) -> str:
    return str(getattr(importlib.util.find_spec(module), "loader").get_source(module))


@functools.cache
def shipped_sources(entry: str) -> dict[str, str]:
    """A module and all that it imports of this package, by their names without the package's."""
    sources, waiting = {"": ""}, [f"{__package__}.{entry}"]
    while waiting:
        name = waiting.pop()
        if (key := name.removeprefix(str(__package__))) in sources:
            continue
        sources[key], parent = source_text(name), name.rpartition(".")[0]
        waiting.append(parent)
        for node in ast.parse(sources[key]).body:
            if isinstance(node, ast.ImportFrom) and node.level:
                origin = importlib.util.resolve_name("." * node.level + (node.module or ""), parent)
                is_package = getattr(importlib.util.find_spec(origin), "submodule_search_locations") is not None
                waiting += [f"{origin}.{alias.name}" for alias in node.names] if is_package else [origin]
    return sources


def decode(value: dict[str, Any]) -> Any:
    if "#array" not in value:
        return value
    return importlib.import_module("numpy").load(io.BytesIO(base64.b64decode(value["#array"])))


def exchange(ports: list[tuple[Any, int]], time: float, variables: dict[str, Any]) -> dict[str, Any]:
    kind = ("filters", "ProgrammableFilter") if ports else ("sources", "ProgrammableSource")
    carrier = servermanager.ProxyManager().NewProxy(*kind)
    for proxy, port in ports:
        carrier.GetProperty("Input").AddInputConnection(proxy, port)
    servermanager.vtkSMPropertyHelper(carrier, "OutputDataSetType").Set("vtkTable")
    servermanager.vtkSMPropertyHelper(carrier, "Script").Set(f"exec({SCRIPT!r}, {variables!a} | {{'self': self}})")
    carrier.UpdateVTKObjects()
    try:
        carrier.UpdatePipeline(time)
        table = servermanager.Fetch(servermanager._getPyProxy(carrier), 0)
    finally:
        if ports:
            carrier.GetProperty("Input").RemoveAllProxies()
    if not table or not table.GetColumnByName("reply"):
        raise RuntimeError("the server could not run the library's code; it needs Python with NumPy")
    return dict(json.loads(table.GetColumnByName("reply").GetValue(0), object_hook=decode))


def on_server(entry: str, function: str, arguments: dict[str, Any], ports: list[tuple[Any, int]], time: float) -> Any:
    sources = shipped_sources(entry)
    package = "paraview_post_" + hashlib.sha256(repr(sources).encode()).hexdigest()[:12]
    variables = {
        "module": f"{package}.{entry}",
        "function": function,
        "arguments": json.dumps(arguments),
        "sources": {},
    }
    reply = exchange(ports, time, variables)
    if "needs_sources" in reply:
        reply = exchange(ports, time, variables | {"sources": {package + key: text for key, text in sources.items()}})
    if reply.get("type") == DataError.__name__:
        raise DataError(reply["error"])
    if "error" in reply:
        raise RuntimeError(f"on the server, {reply['type']}: {reply['error']}")
    return reply["value"]


def here(entry: str, function: str) -> Any:
    """The module is imported only now, since NumPy loads slowly."""
    return getattr(importlib.import_module(f".{entry}", __package__), function)


def analyse(ports: list[tuple[Any, int]], time: float, **arguments: Any) -> Any:
    """Asks a question about the outputs of some sources, on all ranks."""
    if is_all_here() and all(proxy.GetClientSideObject() for proxy, _ in ports):  # A compound filter has no object.
        outputs = [proxy.GetClientSideObject().GetOutputDataObject(port) for proxy, port in ports]
        return here(ANALYSIS, "answer")(*outputs, **arguments)
    return on_server(ANALYSIS, "answer", arguments, ports, time)


def with_files(entry: str, function: str, **arguments: Any) -> Any:
    with events.unwatched():
        if are_files_here():
            return here(entry, function)(**arguments)
        return on_server(entry, function, arguments, [], 0)


# The first asks a question about a data file, and the second about a solver's case.
examine, consult = functools.partial(with_files, OPENING), functools.partial(with_files, SOLVERS)
