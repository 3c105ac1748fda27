"""Reads a view's proxies, and changes them for a moment."""

import contextlib
from typing import Any, Iterator

from paraview import servermanager

from ..source import Source

Helper = servermanager.vtkSMPropertyHelper


def elements(proxy: Any, name: str) -> list[Any]:
    """Empty if there is no such property."""
    prop = proxy.GetProperty(name)
    return [prop.GetElement(index) for index in range(prop.GetNumberOfElements())] if prop else []


def value(proxy: Any, name: str, fallback: Any = 0) -> Any:
    return (elements(proxy, name) or [fallback])[-1]


def held(proxy: Any, name: str) -> list[Any]:
    prop = proxy.GetProperty(name)
    return list(filter(None, map(prop.GetProxy, range(prop.GetNumberOfProxies())))) if prop else []


def displays_in(view: Any) -> list[Any]:
    return [one for one in held(view, "Representations") if value(one, "Visibility") and held(one, "Input")]


def legends_in(view: Any) -> list[Any]:
    return [one for one in held(view, "Representations") if held(one, "LookupTable") and not held(one, "Input")]


def source_of(display: Any) -> Source:
    return Source((held(display, "Input")[0], Helper(display, "Input").GetOutputPort()))


def state_of(view: Any) -> list[Any]:
    """Equal for as long as the view would look the same."""
    seen: dict[int, Any] = {}

    def visit(proxy: Any) -> None:
        values = seen[proxy.GetGlobalID()] = []
        properties = proxy.NewPropertyIterator()
        properties.UnRegister(None)
        properties.Begin()
        while not properties.IsAtEnd():
            prop, name = properties.GetProperty(), properties.GetKey()
            if prop.IsA("vtkSMVectorProperty") and not prop.GetInformationOnly() and name != "ViewSize":
                values.append(elements(proxy, name))
            for other in held(proxy, name) if prop.IsA("vtkSMProxyProperty") else ():
                if other.GetGlobalID() not in seen:
                    visit(other)
            properties.Next()

    visit(view)
    camera = view.GetActiveCamera()
    data = [source_of(display).information.GetMTime() for display in displays_in(view)]
    return [seen, data, camera.GetPosition(), camera.GetFocalPoint(), camera.GetViewUp(), camera.GetParallelScale()]


class Overrides(contextlib.ExitStack):
    """Sets properties, and puts them back at the end of its `with`."""

    def set(self, proxy: Any, name: str, *values: Any) -> None:
        if (before := elements(proxy, name)) and before != list(values):
            self.enter_context(self.while_set(proxy, name, list(values), before))

    @staticmethod
    @contextlib.contextmanager
    def while_set(proxy: Any, name: str, values: list[Any], before: list[Any]) -> Iterator[None]:
        def assign(numbers: list[Any]) -> None:
            for index, number in enumerate(numbers):
                proxy.GetProperty(name).SetElement(index, number)
            proxy.UpdateVTKObjects()

        assign(values)
        try:
            yield
        finally:
            assign(before)
