"""The parts of a source by their plain names: patches, blocks, regions and sets, whether or not they are loaded."""

import atexit
from typing import Any, NamedTuple

from paraview import servermanager

from .errors import DataError, require
from .source import Source, input_of, strings_in
from .where_data_is import is_all_here
from .wording import listed, offer

# By reader, the properties that choose its parts, with those that list them. The first has the mesh itself.
CHOOSERS = {
    "OpenFOAMReader": {"MeshRegions": "PatchArrayInfo"},
    "IOSSReader": {"ElementBlocks": "ElementBlockInfo", "SideSets": "SideSetInfo", "NodeSets": "NodeSetInfo"},
    "ExodusIIReader": {
        "ElementBlocks": "ElementBlocksInfo",
        "SideSetArrayStatus": "SideSetInfo",
        "NodeSetArrayStatus": "NodeSetInfo",
    },
    "LSDynaReader": {"PartArrayStatus": "PartArrayInfo"},
}
# These properties load parts whose names a reader does not list beforehand.
SWITCHES = ("ReadZones", "CopyDataToCellZones", "LoadPatches")
KINDS_OF_FOAM = ("patch", "group", "lagrangian")


class Offer(NamedTuple):
    chooser: str
    entry: str
    is_loaded: bool


def plain_name(entry: str) -> str:
    """OpenFOAM's "/fluid/patch/inlet" is "fluid/inlet", and "/fluid/internalMesh" is "fluid"."""
    *outer, last = entry.strip("/").split("/")
    regions = [word for word in outer if word not in KINDS_OF_FOAM]
    return "/".join(regions if regions and last == "internalMesh" else [*regions, last])


def offers_of(reader: Any) -> dict[str, Offer]:
    """A patch comes after a group of the same name, and takes its place."""
    offers: dict[str, Offer] = {}
    for chooser, listing in CHOOSERS.get(reader.GetXMLName(), {}).items():
        known, chosen = strings_in(reader, listing), strings_in(reader, chooser)
        states = dict(zip(known[::2], known[1::2])) | dict(zip(chosen[::2], chosen[1::2]))
        offers |= {plain_name(entry): Offer(chooser, entry, states[entry] == "1") for entry in known[::2] if entry}
    return offers


def names_of(source: Source) -> list[str]:
    """As `part` takes them."""
    offered = offers_of(source.reader)
    loaded = [] if offered or not source.information.IsCompositeDataSet() else source.ask("block_names")
    names = [*offered, *dict.fromkeys(path[-1] for path in loaded if path)]
    return names if len(names) > 1 else []


class Twin:
    """The last reader that was copied to load other parts. Keeping it saves reading its mesh for each question."""

    def __init__(self) -> None:
        self.proxy: Any = None
        self.version: object = None
        self.observation: Any = None

    def release(self, *_: object) -> None:
        if self.observation:
            self.observation[0].RemoveObserver(self.observation[1])
        self.proxy = self.version = self.observation = None

    def of(self, reader: Any) -> Any:
        """It is copied anew whenever the reader has been edited or has read again, so that both have the same data."""
        algorithm = reader.GetClientSideObject() if is_all_here() else None
        if not algorithm:
            return copy_of(reader)
        version = reader.GetGlobalID(), algorithm.GetMTime(), algorithm.GetOutputDataObject(0).GetUpdateTime()
        if version != self.version:
            self.release()
            manager = reader.GetSessionProxyManager()
            self.proxy, self.version = copy_of(reader), version
            self.observation = manager, manager.AddObserver("UnRegisterEvent", self.release)
        return self.proxy


_twin = Twin()
atexit.register(_twin.release)


def copy_of(proxy: Any, new_input: Any = None) -> Any:
    """It is not registered, so it is no part of the scene."""
    copy = servermanager.ProxyManager().NewProxy(proxy.GetXMLGroup(), proxy.GetXMLName())
    copy.Copy(proxy)
    if new_input:
        copy.GetProperty("Input").SetInputConnection(
            0, new_input, proxy.GetProperty("Input").GetOutputPortForConnection(0)
        )
    copy.UpdateVTKObjects()
    copy.UpdatePipelineInformation()
    return copy


def load(source: Source, wanted: list[Offer] | None) -> None:
    """Has it answer from a copy of its pipeline, whose reader loads just those parts, or with None all that it can."""
    reader = source.reader
    twin, offers = _twin.of(reader), offers_of(reader).values()
    for chooser, listing in CHOOSERS.get(reader.GetXMLName(), {}).items():
        chosen = {one.entry for one in (offers if wanted is None else wanted) if one.chooser == chooser}
        states = [text for entry in strings_in(reader, listing)[::2] for text in (entry, str(int(entry in chosen)))]
        twin.GetProperty(chooser).SetElements(states)
    for switch in filter(twin.GetProperty, SWITCHES):
        twin.GetProperty(switch).SetElement(0, wanted is None)
    twin.UpdateVTKObjects()

    def copied(proxy: Any) -> Any:
        return copy_of(proxy, copied(input_of(proxy))) if input_of(proxy) else twin

    source.proxy = copied(source.in_scene)


def offer_named(name: str, offers: dict[str, Offer]) -> Offer | None:
    exact = offers.get(name) or next((one for one in offers.values() if one.entry == name), None)
    in_regions = [other for other in offers if other.endswith("/" + name)]
    require(
        exact or len(in_regions) < 2, f"several regions have a part '{name}'; choose one of: {listed(in_regions, 12)}"
    )
    return exact or next((offers[other] for other in in_regions), None)


def choose(source: Source, part: str | list[str] | None, time: float) -> Source:
    """Narrows the source's questions to that part."""
    names = [part] if isinstance(part, str) else list(part or [])
    if not names:
        return source
    source.in_scene.UpdatePipelineInformation()
    offers = offers_of(source.reader)
    wanted = [offer_named(name, offers) for name in names]
    # Only a source that has nothing else can answer for the parts of a reader, since filters may merge blocks.
    if all(wanted):
        if {one for one in offers.values() if one.is_loaded} != set(wanted):
            load(source, list(filter(None, wanted)))
        return source

    def missing() -> list[str]:
        source.go_to(time)
        return list(source.ask("missing_blocks", names=names))

    if missing() and any(map(source.reader.GetProperty, SWITCHES)):
        source.go_to(source.now)
        load(source, None)
    if absent := missing():
        known = [*offers, *(name for path in source.ask("block_names") for name in path)]
        source.go_to(source.now)
        is_marker = source.case.get("family") == "su2" and absent[0] in source.case.get("parts", {})
        require(not is_marker, f"SU2 saves no markers in {source.name}. Open its surface file, such as surface.vtu")
        raise DataError(
            f"there is no part '{absent[0]}'.{offer(absent[0], known) or f' {source.name} is of one piece.'}"
        )
    source.blocks = names
    return source
