# A filter takes some defaults from its input's bounds, and junk from an input that has not run: PlotOverLine gets a
# line from (1, 1, 1) to (-1, -1, -1), and Tube a negative radius. This runs the input then, and takes those again.

import contextlib
from typing import Any, Iterator

from paraview import servermanager


def bounded_properties(proxy: Any) -> Iterator[Any]:
    """Those of a filter, and of the seeds and shapes that it can choose from."""
    entry = proxy.NewPropertyIterator()
    entry.UnRegister(None)
    while not entry.IsAtEnd():
        prop = entry.GetProperty()
        if prop.FindDomain("vtkSMBoundsDomain") and prop.IsA("vtkSMDoubleVectorProperty"):
            yield prop
        if choices := prop.FindDomain("vtkSMProxyListDomain"):
            for index in range(choices.GetNumberOfProxies()):
                yield from bounded_properties(choices.GetProxy(index))
        entry.Next()


@contextlib.contextmanager
def sound_defaults(proxy: Any) -> Iterator[None]:
    has_input = proxy.GetXMLGroup() == "filters" and proxy.GetProperty("Input")
    source = servermanager.vtkSMPropertyHelper(proxy, "Input").GetAsProxy() if has_input else None
    bounds = source.GetDataInformation().GetBounds() if source else (0, 0)
    unset = [prop for prop in bounded_properties(proxy) if prop.IsValueDefault()] if bounds[0] > bounds[1] else []
    yield
    if source and (junk := [prop for prop in unset if not prop.IsValueDefault()]):
        keeper = servermanager.vtkSMParaViewPipelineController().FindTimeKeeper(proxy.GetSession())
        source.UpdatePipeline(servermanager.vtkSMPropertyHelper(keeper, "Time").GetAsDouble())
        for prop in junk:
            prop.ResetToDomainDefaults()
            prop.GetParent().UpdateVTKObjects()


def finish_with_sound_defaults(controller: Any, wrapper: Any) -> Any:
    proxy = getattr(wrapper, "SMProxy", wrapper)
    with sound_defaults(proxy):
        return controller.SMController.PostInitializeProxy(proxy)
