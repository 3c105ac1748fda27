import base64
from typing import Any

from paraview import servermanager, simple
from vtkmodules.vtkCommonCore import vtkCollection


class Replay:
    """Repeats what was not done by code: the first scene, and changes made by hand."""

    @property
    def manager(self) -> Any:
        return servermanager.ProxyManager().SMProxyManager

    def attempt(self, code: str, namespace: dict[str, Any]) -> None:
        try:
            exec(code, namespace)
        except BaseException as error:
            print("As when it was recorded, a step failed with", type(error).__name__)

    def source(self, name: str) -> Any:
        if found := simple.FindSource(name):
            return found
        raise LookupError(f"there is no source {name}, as there was when this was recorded")

    def view(self, name: str) -> Any:
        if found := simple.FindView(name):
            return found
        if name.startswith("RenderView") and len(simple.GetViews()) <= 1:
            return simple.GetActiveViewOrCreate("RenderView")
        raise LookupError(f"there is no {name}, as there was when this was recorded")

    def recolor(self, colors: Any, points: list[float]) -> None:
        """Gives a color map these points, over the range that it has now."""
        low, high = colors.RGBPoints[0], colors.RGBPoints[-4]
        self.edit(colors.SMProxy, {"RGBPoints": points})
        if (low, high) != (points[0], points[-4]):
            servermanager.vtkSMTransferFunctionProxy.RescaleTransferFunction(colors.SMProxy, low, high, False)

    def decode(self, text: str) -> bytes:
        return base64.b64decode(text)

    def create(self, group: str, kind: str) -> Any:
        """Gives None for a part of a view that only other versions of ParaView have."""
        if group not in ("sources", "filters") and not self.manager.HasDefinition(group, kind):
            return None
        if not (proxy := self.manager.NewProxy(group, kind)):
            raise LookupError(f"this ParaView has no {kind}")
        proxy.UnRegister(None)
        servermanager.vtkSMSettingsProxy.ProcessPropertyLinks(proxy)
        return proxy

    def only(self, group: str, kind: str) -> Any:
        proxies = servermanager.ProxyManager().GetProxiesInGroup(group).values()
        return next((proxy.SMProxy for proxy in proxies if proxy.GetXMLName() == kind), None)

    def resolve(self, place: tuple[str, str, Any]) -> tuple[str, str]:
        group, name, owner = place
        if group == "helpers":
            return "pq_helper_proxies." + owner.GetGlobalIDAsString(), name
        return group, f"Separate_{owner.GetGlobalIDAsString()}_{name}" if owner else name

    def find(self, place: tuple[str, str, Any], kind: str, rank: int | None = None) -> Any:
        if place[0] == "sources" and rank is None and (source := self.source(place[1])).GetXMLName() == kind:
            return source.SMProxy
        proxies = vtkCollection()
        self.manager.GetProxies(*self.resolve(place), proxies)
        for index, proxy in enumerate(proxies):
            if proxy.GetXMLName() == kind and rank in (None, index):
                return proxy
        if kind == "RenderView":
            return self.view(place[1]).SMProxy
        raise LookupError(f"there is no {kind} named {place[1]}, as there was when this was recorded")

    def shown(self, view: str, link: str, target: tuple[Any, int]) -> Any:
        held = servermanager.vtkSMPropertyHelper(self.view(view).SMProxy, "Representations")
        for proxy in map(held.GetAsProxy, range(held.GetNumberOfElements())):
            if proxy.GetProperty(link) and (link == "Input" or not proxy.GetProperty("Input")):
                helper = servermanager.vtkSMPropertyHelper(proxy, link)
                if (helper.GetAsProxy(), helper.GetOutputPort() if link == "Input" else 0) == target:
                    return proxy
        raise LookupError(f"{view} does not show what it showed when this was recorded")

    def register(self, proxy: Any, place: tuple[str, str, Any]) -> None:
        if proxy:
            self.manager.RegisterProxy(*self.resolve(place), proxy)

    def unregister(self, proxy: Any, place: tuple[str, str, Any]) -> None:
        self.manager.UnRegisterProxy(*self.resolve(place), proxy)

    def edit(self, proxy: Any, properties: dict[str, list[Any]]) -> None:
        if proxy is None:  # ParaView makes some proxies, such as the material library, in its GUI alone.
            return
        for name, values in properties.items():
            if not (prop := proxy.GetProperty(name)):
                if proxy.GetXMLGroup() in ("sources", "filters"):
                    raise LookupError(f"this ParaView's {proxy.GetXMLName()} has no property {name}")
            elif prop.IsA("vtkSMProxyProperty"):
                prop.RemoveAllProxies()
                for target, port in (value or (None, 0) for value in values):
                    prop.AddInputConnection(target, port) if prop.IsA("vtkSMInputProperty") else prop.AddProxy(target)
            else:
                prop.SetNumberOfElements(len(values))
                for index, value in enumerate(values):
                    prop.SetElement(index, float(value) if prop.IsA("vtkSMDoubleVectorProperty") else value)
        proxy.UpdateVTKObjects()
        if proxy.IsA("vtkSMSourceProxy"):
            proxy.UpdatePipelineInformation()

    def parse(self, xml: str) -> Any:
        parser = servermanager.vtkPVXMLParser()
        if not parser.Parse(xml):
            raise ValueError("this script holds damaged XML")
        return parser.GetRootElement()

    def define(self, group: str, kind: str, xml: str) -> None:
        if not self.manager.HasDefinition(group, kind):
            self.manager.RegisterCustomProxyDefinition(group, kind, self.parse(xml))

    def load_xml(self, proxy: Any, xml: str) -> None:
        proxy.LoadXMLState(self.parse(f"<Proxy>{xml}</Proxy>"), None)
        proxy.MarkModified(proxy)

    def add_choices(self, proxy: Any, name: str, domain: str, options: list[tuple[Any, int]]) -> None:
        for option, _ in options if proxy and proxy.GetProperty(name) else ():
            proxy.GetProperty(name).GetDomain(domain).AddProxy(option)

    def set_cells(self, layout: Any, cells: list[tuple[int, float, Any]], maximized: int | None) -> None:
        layout.RestoreMaximizedState()
        layout.Reset()
        for index, (direction, fraction, view) in enumerate(cells):
            if direction:
                layout.Split(index, direction, fraction)
            elif view:
                layout.AssignView(index, view[0])
        if maximized is not None:
            layout.MaximizeCell(maximized)

    def set_selections(self, source: Any, selections: dict[int, tuple[Any, int]]) -> None:
        for port in range(source.GetNumberOfOutputPorts()):
            source.CleanSelectionInputs(port)
        for port, selection in selections.items():
            source.SetSelectionInput(port, *selection)

    def set_annotations(self, proxy: Any, annotations: dict[str, str]) -> None:
        proxy.RemoveAllAnnotations()
        for key, value in annotations.items():
            proxy.SetAnnotation(key, value)

    def set_camera(self, view: Any, extras: dict[str, list[float]]) -> None:
        view.UpdateVTKObjects()
        plain = {"WindowCenter": [0, 0], "ViewShear": [0, 0, 1], "UseHorizontalViewAngle": [0]}
        for name, values in (plain | extras).items():
            if name in plain:
                getattr(view.GetActiveCamera(), "Set" + name)(*values if len(values) > 1 else map(int, values))
                continue
            slices = view.GetClientSideObject()
            pane = slices.GetRenderer(slices.SAGITTAL_VIEW_RENDERER + int(name[-1])).GetActiveCamera()
            pane.SetPosition(values[:3])
            pane.SetFocalPoint(values[3:6])
            pane.SetParallelScale(values[6])

    def link(self, name: str, kind: str, ends: list[tuple[Any, str | None, bool]]) -> None:
        link = getattr(servermanager, kind)()
        for proxy, prop, is_input in ends:
            direction = link.INPUT if is_input else link.OUTPUT
            if prop:
                link.AddLinkedProperty(proxy, prop, direction)
            else:
                (link.AddLinkedSelection if kind == "vtkSMSelectionLink" else link.AddLinkedProxy)(proxy, direction)
        self.manager.RegisterLink(name, link)

    def unlink(self, name: str) -> None:
        self.manager.UnRegisterLink(name)

    def activate(self, name: str, current: tuple[Any, int] | None) -> None:
        model = self.manager.GetSelectionModel(name)
        model.SetCurrentProxy(current and current[0], model.CLEAR_AND_SELECT)

    def hold(self, holder: Any, name: str, leaving: list[tuple[Any, int]], joining: list[tuple[Any, int]]) -> None:
        """For a list in which ParaView keeps track of proxies. Whatever else it holds by now stays in it."""
        for proxy, _ in leaving:
            holder.GetProperty(name).RemoveProxy(proxy)
        for proxy, _ in joining:
            if not holder.GetProperty(name).IsProxyAdded(proxy):
                holder.GetProperty(name).AddProxy(proxy)
        holder.UpdateVTKObjects()


replay = Replay()
