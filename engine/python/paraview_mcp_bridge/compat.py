"""All that differs between versions of ParaView's Python, or that it keeps private."""

import sys
from typing import Any

from paraview import servermanager, simple

_served = servermanager.ActiveConnection


def defining_modules(function: str) -> list[Any]:
    """The modules through which a function is called. Since 6.0, `paraview.simple` is a package."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("paraview.simple")]
    return [module for module in modules if vars(module).get(function) is getattr(simple, function)]


def ensure_connected() -> None:
    """`Disconnect()` takes the sources and filters out of `paraview.simple`, and nothing puts them back."""
    global _served
    if not servermanager.ActiveConnection:
        session = servermanager.vtkSMProxyManager.GetProxyManager().GetActiveSession()
        if session:
            servermanager.SetActiveConnection(servermanager.GetConnectionFromSession(session))
        else:
            simple.Connect()
    session_module = sys.modules.get("paraview.simple.session", simple)
    if session_module is not simple and _served is not servermanager.ActiveConnection:
        # Since 6.0, the package keeps its copies of the functions of the first connection.
        _served = servermanager.ActiveConnection
        session_module._remove_functions(vars(simple))
    if not hasattr(simple, "Wavelet"):
        session_module._add_functions(vars(simple))


def preset_method() -> Any:
    """Since 6.1, the ApplyPreset that takes precedence over the one in C++."""
    return getattr(getattr(servermanager, "TransferFunctionProxy", None), "ApplyPreset", None)


def living_wrappers() -> list[Any]:
    wrappers = (reference() for reference in list(servermanager._pyproxies.values()))
    return [wrapper for wrapper in wrappers if wrapper is not None]


def wrap(proxy: Any) -> Any:
    return servermanager._getPyProxy(proxy)


def preset_names() -> list[str]:
    presets = servermanager.vtkSMTransferFunctionPresets.GetInstance()
    return [presets.GetPresetName(index) for index in range(presets.GetNumberOfPresets())]
