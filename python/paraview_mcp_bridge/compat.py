"""All that differs between versions of ParaView's Python, or that it keeps private."""

import sys
from typing import Any

from paraview import servermanager, simple
from vtkmodules.vtkRenderingCore import vtkCamera

_served = servermanager.ActiveConnection


def ensure_connected() -> None:
    """`Disconnect()` takes the sources and filters out of `paraview.simple`, and nothing puts them back."""
    global _served
    if not servermanager.ActiveConnection:
        session = servermanager.vtkSMProxyManager.GetProxyManager().GetActiveSession()
        if session:
            servermanager.SetActiveConnection(servermanager.GetConnectionFromSession(session))
        else:
            simple.Connect()
    if not hasattr(simple, "__all__"):
        if not hasattr(simple, "Wavelet"):
            simple._add_functions(vars(simple))
    elif _served is not servermanager.ActiveConnection or not hasattr(simple, "Wavelet"):
        # Since 6.0, the package keeps its copies of the functions of the first connection.
        _served = servermanager.ActiveConnection
        simple.session._remove_functions(vars(simple))
        simple._extend_simple()
        simple.__all__[:] = [name for name in simple.__all__ if hasattr(simple, name)]


def public_names() -> dict[str, Any]:
    """What `paraview.simple` offers. Its submodules `view`, `layout` and so on would pose as variables."""
    return {
        name: value
        for name, value in vars(simple).items()
        if not name.startswith("_") and value is not sys.modules.get(f"paraview.simple.{name}", simple)
    }


def living_wrappers() -> list[Any]:
    wrappers = (reference() for reference in list(servermanager._pyproxies.values()))
    return [wrapper for wrapper in wrappers if wrapper is not None]


def wrap(proxy: Any, port: int = 0) -> Any:
    return servermanager._getPyProxy(proxy, port)


def camera_in(value: Any) -> vtkCamera | None:
    """`GetActiveCamera()` gives the camera inside an object of a class that is made for it."""
    if type(value).__name__ == "_camera_wrapper":
        return value.GetPosition.__wrapped__.__self__
    return value if issubclass(type(value), vtkCamera) else None


def preset_names() -> list[str]:
    presets = servermanager.vtkSMTransferFunctionPresets.GetInstance()
    return [presets.GetPresetName(index) for index in range(presets.GetNumberOfPresets())]
