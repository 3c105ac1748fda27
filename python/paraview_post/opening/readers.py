"""The readers that this ParaView has, and those that it offers for a file."""

import os
from typing import Any, Iterator

from paraview import make_name_valid, servermanager

from ..errors import DataError
from ..messages import listening
from ..wording import abridged, closest

# ParaView 6.1 offers this one first for any NetCDF file, without looking into it.
OVEREAGER = "EAMDataReader"


def function_of(proxy: Any) -> str:
    """Its name in `paraview.simple`."""
    return str(make_name_valid(proxy.GetXMLLabel()))


def prototype(kind: str) -> Any:
    return servermanager.ActiveConnection.Session.GetSessionProxyManager().GetPrototypeProxy("sources", kind)


def definitions() -> Iterator[tuple[str, str, list[str]]]:
    """Each reader's name in Python, its name in XML, and its extensions."""
    entry = servermanager.ActiveConnection.Session.GetProxyDefinitionManager().NewSingleGroupIterator("sources")
    entry.UnRegister(None)
    entry.GoToFirstItem()
    while not entry.IsDoneWithTraversal():
        factory = entry.GetProxyHints() and entry.GetProxyHints().FindNestedElementByName("ReaderFactory")
        function = make_name_valid(entry.GetProxyDefinition().GetAttributeOrDefault("label", entry.GetProxyName()))
        if factory or function.endswith("Reader"):
            yield function, entry.GetProxyName(), factory.GetAttributeOrEmpty("extensions").split() if factory else []
        entry.GoToNextItem()


class Readers:
    def __init__(self) -> None:
        found = list(definitions())
        self.kinds = {function: kind for function, kind, _ in found}
        self.extensions = {function: extensions for function, _, extensions in found}

    def named(self, name: str) -> str:
        function = next((function for function, kind in self.kinds.items() if name in (function, kind)), None)
        if not function or not self.file_property(function):
            similar = " or ".join(closest(name, self.kinds))
            advice = f"did you mean {similar}?" if similar else "search_docs finds them"
            raise DataError(f"there is no reader '{abridged(name, 80)}'; {advice}")
        return function

    def file_property(self, function: str) -> str:
        reader = prototype(self.kinds[function])
        name = reader and servermanager.vtkSMCoreUtilities.GetFileNameProperty(reader)
        return str(make_name_valid(reader.GetProperty(name).GetXMLLabel())) if name else ""

    def properties(self, function: str) -> set[str]:
        names = servermanager.PropertyIterator(prototype(self.kinds[function]))
        return {make_name_valid(prop.GetXMLLabel() or "") for prop in names}

    def offered_for(self, file: str) -> list[str]:
        """ParaView's own choice first. Most of VisIt's say that they take any file with their extension."""
        factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
        if not factory.GetNumberOfRegisteredPrototypes():
            factory.UpdateAvailableReaders()
        with listening(quietly=True):  # Some readers complain when they are only asked.
            takers = factory.GetReaders(file, servermanager.ActiveConnection.Session)
        found = [function_of(prototype(takers.GetString(at))) for at in range(1, takers.GetLength(), 3)]
        extension = os.path.splitext(file)[1][1:]
        if not found and extension != extension.lower():  # The factory minds the extension's case.
            found = [function for function, known in self.extensions.items() if extension.lower() in known]
        usable = [function for function in found if function in self.kinds and self.file_property(function)]
        return sorted(usable, key=lambda function: function.startswith("VisIt") or function == OVEREAGER)

    def explain_unreadable(self, file: str) -> str:
        extension = os.path.splitext(file)[1][1:]
        known = [one for extensions in self.extensions.values() for one in extensions]
        if extension in known:
            return (
                f"{file} is damaged, or is not what its extension says: no reader of .{extension} files accepts it. "
                "If you know its format, name a reader"
            )
        similar = ", ".join(closest(extension, known))
        return (
            f"no reader takes {file}{f'; similar extensions: {similar}' * bool(similar)}. If you know its format, find "
            "its reader with search_docs and name it; else load the plugin that reads it, or convert it to .vtu or .csv"
        )
