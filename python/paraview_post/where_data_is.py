"""Runs a function of `analysis.questions` on sources' outputs: here, or on all ranks of a server."""

import base64
import functools
import hashlib
import importlib.util
import io
import json
from typing import Any

from paraview import servermanager

# Each comes after those that it imports.
SHIPPED = """events filters filters.difference analysis analysis.ranks analysis.pieces analysis.fields analysis.shapes
analysis.cells analysis.polyhedra analysis.meshes analysis.regions analysis.quadrature analysis.sums analysis.surfaces
analysis.integrals analysis.probes analysis.distribution analysis.questions""".split()
# A server need not have this package, so a programmable filter takes the modules there, and brings one string back.
SCRIPT = """
import base64, importlib, io, json, sys, types
import numpy
from vtkmodules.vtkCommonCore import vtkStringArray

def encode(value):
    numpy.save(stream := io.BytesIO(), value)
    return value.item() if value.ndim == 0 else {{"#array": base64.b64encode(stream.getvalue()).decode()}}

try:
    package = {package!r}
    sys.modules.setdefault(package, types.ModuleType(package)).__path__ = []
    for name, source in {sources!r}.items():
        if (name := package + "." + name) not in sys.modules:
            module = types.ModuleType(name)
            module.__package__, module.__path__ = name.rpartition(".")[0], []
            sys.modules[name] = module
            try:
                exec(source, vars(module))
            except BaseException:
                del sys.modules[name]
                raise
    function = getattr(sys.modules[package + ".analysis.questions"], {function!r})
    outputs = [self.GetInputDataObject(0, index) for index in range(self.GetNumberOfInputConnections(0))]
    reply = json.dumps({{"value": function(*outputs, **json.loads({arguments!r}))}}, default=encode)
except Exception as error:
    reply = json.dumps({{"error": str(error), "type": type(error).__name__}})
column = vtkStringArray()
column.SetName("reply")
column.InsertNextValue(reply)
self.GetOutputDataObject(0).AddColumn(column)
"""


def is_all_here() -> bool:
    connection = servermanager.ActiveConnection
    return not connection.IsRemote() and connection.GetNumberOfDataPartitions() == 1


@functools.cache
def shipped_sources() -> dict[str, str]:
    specs = {name: importlib.util.find_spec(f"{__package__}.{name}") for name in SHIPPED}
    return {name: getattr(spec, "loader").get_source(f"{__package__}.{name}") for name, spec in specs.items()}


def decode(value: dict[str, Any]) -> Any:
    if "#array" not in value:
        return value
    return importlib.import_module("numpy").load(io.BytesIO(base64.b64decode(value["#array"])))


def analyse(ports: list[tuple[Any, int]], time: float, function: str, **arguments: Any) -> Any:
    if is_all_here() and all(proxy.GetClientSideObject() for proxy, _ in ports):  # A compound filter has no object.
        questions = importlib.import_module(".analysis.questions", __package__)  # Only now, since NumPy loads slowly.
        outputs = [proxy.GetClientSideObject().GetOutputDataObject(port) for proxy, port in ports]
        return getattr(questions, function)(*outputs, **arguments)

    sources = shipped_sources()
    package = "paraview_post_" + hashlib.sha256(repr(sources).encode()).hexdigest()[:12]
    script = SCRIPT.format(package=package, sources=sources, function=function, arguments=json.dumps(arguments))
    carrier = servermanager.ProxyManager().NewProxy("filters", "ProgrammableFilter")
    for proxy, port in ports:
        carrier.GetProperty("Input").AddInputConnection(proxy, port)
    servermanager.vtkSMPropertyHelper(carrier, "OutputDataSetType").Set("vtkTable")
    servermanager.vtkSMPropertyHelper(carrier, "Script").Set(f"exec({script!r}, {{'self': self}})")
    carrier.UpdateVTKObjects()
    try:
        carrier.UpdatePipeline(time)
        table = servermanager.Fetch(servermanager._getPyProxy(carrier), 0)
    finally:
        carrier.GetProperty("Input").RemoveAllProxies()
    if not table or not table.GetColumnByName("reply"):
        raise RuntimeError("the server could not run the measurement; it needs Python with NumPy")
    reply = json.loads(table.GetColumnByName("reply").GetValue(0), object_hook=decode)
    if reply.get("type") == "ValueError":
        raise ValueError(reply["error"])
    if "error" in reply:
        raise RuntimeError(f"on the server, {reply['type']}: {reply['error']}")
    return reply["value"]
