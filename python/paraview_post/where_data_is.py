"""Runs a function of `analysis` on a source's output: here, or on all ranks of a server. No data set is fetched."""

import importlib
import json
from typing import Any

from paraview import servermanager


SHIPPED = ("pieces", "integrals", "analysis")
# A server has no plugin, so a programmable filter takes the modules there, and brings one string back.
SCRIPT = """
import json, sys, types
from vtkmodules.vtkCommonCore import vtkStringArray
try:
    package = "paraview_mcp_" + {version!r}
    sys.modules.setdefault(package, types.ModuleType(package)).__path__ = []
    for name, source in {sources!r}.items():
        if package + "." + name not in sys.modules:
            module = types.ModuleType(package + "." + name)
            module.__package__ = package
            exec(source, vars(module))
            sys.modules[module.__name__] = module
    function = getattr(sys.modules[package + ".analysis"], {function!r})
    reply = {{"value": function(self.GetInputDataObject(0, 0), **json.loads({arguments!r}))}}
except Exception as error:
    reply = {{"error": "%s: %s" % (type(error).__name__, error)}}
column = vtkStringArray()
column.SetName("reply")
column.InsertNextValue(json.dumps(reply))
self.GetOutputDataObject(0).AddColumn(column)
"""


def is_all_here() -> bool:
    connection = servermanager.ActiveConnection
    return not connection.IsRemote() and connection.GetNumberOfDataPartitions() == 1


def analyse(proxy: Any, port: int, time: float, function: str, **arguments: Any) -> Any:
    if is_all_here():
        analysis = importlib.import_module(".analysis", __package__)  # Not before it is needed, since NumPy is slow.
        return getattr(analysis, function)(proxy.GetClientSideObject().GetOutputDataObject(port), **arguments)

    sources = {name: getattr(__spec__.loader, "get_source")(f"{__package__}.{name}") for name in SHIPPED}
    version = f"{hash(tuple(sources.values())):x}".lstrip("-")
    script = SCRIPT.format(version=version, sources=sources, function=function, arguments=json.dumps(arguments))
    carrier = servermanager.ProxyManager().NewProxy("filters", "ProgrammableFilter")
    carrier.GetProperty("Input").AddInputConnection(proxy, port)
    servermanager.vtkSMPropertyHelper(carrier, "OutputDataSetType").Set("vtkTable")
    servermanager.vtkSMPropertyHelper(carrier, "Script").Set(script)
    carrier.UpdateVTKObjects()
    try:
        carrier.UpdatePipeline(time)
        table = servermanager.Fetch(servermanager._getPyProxy(carrier), 0)
    finally:
        carrier.GetProperty("Input").RemoveAllProxies()
    if not table or not table.GetColumnByName("reply"):
        raise RuntimeError("the server could not run the measurement; it needs Python with NumPy")
    reply = json.loads(table.GetColumnByName("reply").GetValue(0))
    if "error" in reply:
        raise RuntimeError("on the server, " + reply["error"])
    return reply["value"]
