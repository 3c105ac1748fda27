"""Says what a scene is, from ParaView's own state file and screenshots. It shares nothing with the snapshots."""

import hashlib
import os
import tempfile
import xml.etree.ElementTree as ElementTree

import numpy
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

WORKED_OUT = {"ViewSize", "CacheKey", "UseCache", "DataRangeMin", "DataRangeMax"}  # From the window and the data.
_is_information = {}


def is_state(proxy, name):
    key = (proxy.GetXMLGroup(), proxy.GetXMLName(), name)
    if key not in _is_information:
        _is_information[key] = bool(proxy.GetProperty(name).GetInformationOnly())
    return not _is_information[key] and name not in WORKED_OUT


def names_by_id(root):
    """Ids differ after a proxy is made again; its place among the registrations does not."""
    places = {}
    sources = {item.get("id"): item.get("name") for item in root.iterfind(".//ProxyCollection[@name='sources']/*")}

    def shown_by(item):
        source = root.find(f"Proxy[@id='{item.get('id')}']/Property[@name='Input']/Proxy")
        return "" if source is None else sources.get(source.get("value"), "")

    for collection in root.iter("ProxyCollection"):
        seen = {}
        # Displays from two branches can be namesakes. They are known by what they show, and their order means nothing.
        for item in sorted(collection, key=shown_by) if collection.get("name") == "representations" else collection:
            kind = root.find(f"Proxy[@id='{item.get('id')}']").get("type") if "helper" in collection.get("name") else ""
            rank = seen[item.get("name"), kind] = seen.get((item.get("name"), kind), -1) + 1
            places.setdefault(item.get("id"), (collection.get("name"), f"{item.get('name')}{kind}#{rank}"))

    def name(identifier):
        group, own = places.get(identifier, ("unregistered", ""))
        if own.startswith("Separate_"):
            own = own.replace(own.split("_")[1], name(own.split("_")[1]))
        return (name(group.split(".")[1]) if group.startswith("pq_helper") else group) + "/" + own

    return name


def unregistered(proxy):
    """Selections and the like are in no state file."""
    found = {"type": proxy.GetXMLName()}
    iterator = servermanager.PropertyIterator(servermanager.Proxy(proxy=proxy))
    for _ in iterator:
        prop, key = iterator.GetProperty(), iterator.GetKey()
        prop = proxy.GetProperty(key)
        if prop.IsA("vtkSMProxyProperty"):
            found[key] = [unregistered(prop.GetProxy(index)) for index in range(prop.GetNumberOfProxies())]
        elif prop.IsA("vtkSMVectorProperty") and is_state(proxy, key):
            found[key] = [prop.GetElement(index) for index in range(prop.GetNumberOfElements())]
    return found


def state():
    with tempfile.TemporaryDirectory() as folder:
        servermanager.ProxyManager().SaveState(os.path.join(folder, "state.pvsm"))
        root = next(ElementTree.parse(os.path.join(folder, "state.pvsm")).iter("ServerManagerState"))
    name = names_by_id(root)
    session = servermanager.ActiveConnection.Session
    facts = {}
    for element in root.findall("Proxy"):
        owner, proxy = name(element.get("id")), session.GetRemoteObject(int(element.get("id")))
        for prop in element.findall("Property"):
            if is_state(proxy, prop.get("name")):
                facts[f"{owner}.{prop.get('name')}"] = [value.get("value") for value in prop.findall("Element")] + [
                    [name(value.get("value")), value.get("output_port")] for value in prop.findall("Proxy")
                ]
        facts[owner] = (
            [element.get("type")]
            + [sorted(note.attrib.items()) for note in element.findall("Annotation")]
            + [
                [
                    cell.get("direction"),
                    cell.get("fraction") if cell.get("direction") != "0" else "",
                    name(cell.get("view")),
                ]
                for cell in element.findall("Layout/Item")
            ]
        )
        if owner.startswith("sources/") and owner.count("/") == 1 and proxy.GetSelectionInput(0):
            facts[owner + " selection"] = unregistered(proxy.GetSelectionInput(0))
    for link in root.find("Links"):
        facts["link " + link.get("name")] = [
            [name(end.get("id")), end.get("name"), end.get("direction")] for end in link
        ]
    for link in root.findall("Settings/SettingsProxy[@type='ColorPalette']/Links/Property"):
        if "unregistered" not in (target := name(link.get("target_id"))):
            facts[f"{target}.{link.get('target_property')} follows"] = link.get("source_property")
    for label, active in (("source", simple.GetActiveSource()), ("view", simple.GetActiveView())):
        facts["active " + label] = active and name(active.GetGlobalIDAsString())
    return facts


def digest_of(data):
    if data.IsA("vtkCompositeDataSet"):
        blocks = data.NewIterator()
        blocks.InitTraversal()
        digests = []
        while not blocks.IsDoneWithTraversal():
            digests.append(digest_of(blocks.GetCurrentDataObject()))
            blocks.GoToNextItem()
        return digests
    arrays = [data.GetPoints().GetData()] if data.IsA("vtkPointSet") and data.GetPoints() else []
    for fields in filter(None, map(data.GetAttributesAsFieldData, (0, 1, 6))):
        arrays += filter(None, map(fields.GetArray, range(fields.GetNumberOfArrays())))
    # Sorted, since filters that use several threads do not keep to one order.
    return [data.GetNumberOfElements(1)] + [
        hashlib.sha1(numpy.sort(vtk_to_numpy(array), axis=0).tobytes()).hexdigest()[:10] for array in arrays
    ]


def data():
    """A digest of what each source gives at the present time."""
    digests = {}
    for (name, _), source in simple.GetSources().items():
        source.UpdatePipeline(simple.GetTimeKeeper().Time)
        digests["data of " + name] = digest_of(source.GetClientSideObject().GetOutputDataObject(0))
    return digests


def picture(file=None):
    """A digest of the pixels of the active layout."""
    with tempfile.TemporaryDirectory() as folder:
        file = file or os.path.join(folder, "picture.png")
        simple.SaveScreenshot(
            file, simple.GetLayout() or simple.GetActiveView(), ImageResolution=[360, 270], FontScaling=1
        )
        with open(file, "rb") as image:
            return hashlib.sha1(image.read()).hexdigest()


def count_runs(source):
    """Gives a list that grows each time that the source's filter runs."""
    runs = []
    source.GetClientSideObject().AddObserver("StartEvent", lambda *_: runs.append(1))
    return runs


def settings_of(wrapper, names=None):
    found = {}
    for name in names or wrapper.ListProperties():
        prop = wrapper.GetProperty(name)
        if prop and prop.SMProperty.IsA("vtkSMVectorProperty") and not prop.SMProperty.GetInformationOnly():
            values = map(prop.SMProperty.GetElement, range(prop.SMProperty.GetNumberOfElements()))
            found[name] = [round(value, 4) if isinstance(value, float) else value for value in values]
    return found


def look():
    """What decides the picture, cameras aside, by the names that replies use. It is the same however it was made."""
    view = simple.GetActiveView()
    facts = {"RenderView1": settings_of(view, ["CameraParallelProjection", "OrientationAxesVisibility"])}
    for (name, _), source in simple.GetSources().items():
        facts[name] = settings_of(source) | {"data": data()["data of " + name]}
    for shown in filter(lambda each: each.Visibility, view.Representations):
        if not shown.SMProxy.GetProperty("Input"):
            facts[shown.Title + " legend"] = {}
            continue
        name, array = servermanager.ProxyManager().GetProxyName("sources", shown.Input), shown.ColorArrayName[1]
        facts[name + " display"] = settings_of(shown, ["Opacity", "Representation"]) | {"array": array or ""}
        if array:
            facts[array + " color map"] = settings_of(shown.LookupTable, ["RGBPoints", "UseLogScale"])
    return facts
