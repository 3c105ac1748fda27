"""The functions of `paraview.simple` and the methods of its everyday objects, for the search."""

import inspect
import re
from typing import Any

import paraview_post
from paraview import servermanager, simple

from . import compat
from .runner import abridge

# By what agents call them. Python forwards unknown attributes to these classes.
CLASSES = {
    "colormap": "vtkSMTransferFunctionProxy",
    "display": "vtkSMPVRepresentationProxy",
    "layout": "vtkSMViewLayoutProxy",
    "view": "vtkSMRenderViewProxy",
}


def methods() -> dict[str, Any]:
    return {
        f"{owner}.{name}": method
        for owner, kind in CLASSES.items()
        for name, method in vars(getattr(servermanager, kind)).items()
        if name[0].isupper() and callable(method) and not hasattr(servermanager.vtkSMSourceProxy, name)
    }


def post_functions() -> dict[str, Any]:
    return {f"post.{name}": value for name, value in vars(paraview_post).items() if inspect.isfunction(value)}


def prose(method: Any) -> str:
    """A wrapped method's documentation follows its signatures."""
    return " ".join((inspect.getdoc(method) or "").partition("\n\n")[2].split())


def entries() -> list[dict[str, str]]:
    compat.ensure_connected()
    functions = [
        {"name": name, "kind": "function", "text": " ".join((inspect.getdoc(value) or "").split(":param")[0].split())}
        for name, value in vars(simple).items()
        # The functions that make sources and filters are generated, and are listed from their definitions.
        if name[0].isupper() and inspect.isfunction(value) and inspect.unwrap(value).__code__.co_name == name
    ]
    for name, function in post_functions().items():
        summary, _, rest = (inspect.getdoc(function) or "").partition("\n\n")
        functions.append({"name": name, "kind": "function", "text": summary, "terms": rest})
    return functions + [{"name": name, "kind": "method", "text": prose(method)} for name, method in methods().items()]


def describe(name: str) -> str:
    if method := methods().get(name):
        signatures = re.findall(r"\w+\(self,? ?([^)]*)\)", " ".join((inspect.getdoc(method) or "").split()))
        return "".join(f"{name}({parameters})\n" for parameters in signatures) + abridge(prose(method), 1500)
    function = post_functions().get(name) or getattr(simple, name)
    return f"{name}{inspect.signature(function)}\n" + abridge(inspect.getdoc(function) or "", 3000)
