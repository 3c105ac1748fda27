"""The caveats about how a source's data was read. They hold for any reader, also for one that the user has made."""

import json
from typing import Any

from paraview import make_name_valid, servermanager

from . import parts
from .caveats import Caveat, caveat
from .messages import Message
from .source import Source, arrays_in, files_of, is_on, strings_in
from .where_data_is import examine
from .wording import listed

ANNOTATION = "paraview_post.caveats"

# The complaints of readers that the user has made, by their files and those files' version. They cannot go into an
# annotation, since measuring changes nothing in the scene.
_complaints: dict[str, list[Caveat]] = {}


def is_from_openfoam(source: Source) -> bool:
    return bool(source.reader.GetXMLName() == "OpenFOAMReader")


def version_of(reader: Any) -> str:
    return str(examine("version_of", files=files_of(reader)))


def about_messages(messages: list[Message]) -> list[Caveat]:
    text = "ParaView complained, so this may not be all that the file holds: "
    return [caveat("reader_warning", text + one.text) for one in sorted(messages, key=lambda one: not one.is_error)[:1]]


def keep_with_reader(reader: Any, caveats: list[Caveat], messages: list[Message]) -> None:
    """An annotation stays with the reader through saved states and restores."""
    if kept := caveats + about_messages(messages):
        reader.SetAnnotation(ANNOTATION, json.dumps([version_of(reader), kept]))


def kept_with_reader(source: Source) -> list[Caveat]:
    """They count for as long as its files are the same."""
    reader, heard = source.reader, about_messages(source.messages)
    if not (reader.HasAnnotation(ANNOTATION) or heard or _complaints) or not files_of(reader):
        return heard
    version = version_of(reader)
    if heard and source.in_scene is reader:
        _complaints[version] = heard
    then, kept = json.loads(reader.GetAnnotation(ANNOTATION)) if reader.HasAnnotation(ANNOTATION) else ("", [])
    return list(kept if then == version else []) + (heard or _complaints.get(version, []))


def unloaded_entries(reader: Any) -> dict[str, list[str]]:
    """The arrays and blocks that a reader offers and is not asked for, by the property that would load them."""
    found = {}
    for prop in servermanager.PropertyIterator(reader):
        domain = prop.FindDomain("vtkSMArraySelectionDomain")
        if domain:
            pairs = strings_in(reader, prop.GetXMLName())
            chosen = {name for name, state in zip(pairs[::2], pairs[1::2]) if state == "1"}
            names = [name for name in map(domain.GetString, range(domain.GetNumberOfStrings())) if name not in chosen]
            found[make_name_valid(prop.GetXMLLabel())] = names
    return {name: entries for name, entries in found.items() if entries}


def found_by_name(reader: Any) -> str:
    return f"FindSource({Source((reader, 0)).name!r})"


def about_foam_case(source: Source) -> list[Caveat]:
    caveats, reader, facts = [], source.reader, source.facts
    if facts.get("hidden") and (is_on(reader, "IgnoreRestartFiles") or not reader.GetProperty("IgnoreRestartFiles")):
        text = f"The reader hides {listed(facts['hidden'])}, as it does any field whose name ends in _0."
        caveats.append(caveat("left_out", text))
    if is_on(reader, "SkipZeroTime") or not facts.get("has_start"):
        return caveats
    if 0 not in source.times:
        text = f"The time 0 is missing until the case is read again. Mend: `ReloadFiles({found_by_name(reader)})`"
        caveats.append(caveat("times_left_out", text))
    elif facts["templates"]:
        text = (
            f"At the time 0, ParaView may read {listed(facts['templates'])} in place of the field that the solver "
            "started from. Use a later time, or a copy of the case without such files."
        )
        caveats.append(caveat("other_time" if source.time == 0 else "left_out", text))
    return caveats


def about_unloaded(source: Source) -> list[Caveat]:
    """Patches and sets add nothing to the mesh, so only blocks, regions, parcels and levels count."""
    reader, caveats = source.reader, []
    offers = parts.offers_of(reader)
    main = next(iter(parts.CHOOSERS.get(reader.GetXMLName(), {})), "")
    kinds = {name: one.entry.split("/")[-2:-1] for name, one in offers.items() if one.chooser == main}
    bodies = [name for name, kind in kinds.items() if not set(kind) & set(parts.KINDS_OF_FOAM)]
    clouds = [name for name, kind in kinds.items() if kind == ["lagrangian"]]
    if any(offers[name].is_loaded for name in bodies):
        if unloaded := [name for name in bodies + clouds if not offers[name].is_loaded and name != "internalMesh"]:
            caveats.append(caveat("left_out", f"These parts are not loaded, and do not count: {listed(unloaded, 8)}."))
    return caveats


def about_geometry(source: Source) -> list[Caveat]:
    reader, caveats = source.reader, []
    information = reader.GetDataInformation() if source.proxy is source.in_scene else source.information
    vectors = [array for array in arrays_in(information, 0) if array.GetNumberOfComponents() > 1] * is_on(
        reader, "ApplyDisplacements"
    )
    # The Exodus readers move the points by the first vector whose name starts like this.
    if moving := [
        one.GetName() for one in vectors if one.GetName().lower().startswith("dis") and one.GetComponentRange(-1)[1] > 0
    ]:
        text = (
            f"The mesh is displaced: its reader has already added {moving[0]} to the points, so places and sizes are "
            "those of the deformed part. For the undeformed one, set the reader's ApplyDisplacements = 0."
        )
        caveats.append(caveat("displaced", text))
    if is_on(reader, "SphericalCoordinates") and information.DataSetTypeIsA("vtkPointSet"):
        text = (
            "The reader has put this grid on a sphere, with any levels as radii, so places are not degrees, and sizes "
            "are those of flat facets. SphericalCoordinates = 0 gives longitude and latitude."
        )
        caveats.append(caveat("geometry_assumed", text))
    return caveats


def about_levels(source: Source) -> list[Caveat]:
    """An AMR reader loads only its coarsest levels, unless it is told otherwise."""
    reader = source.reader
    if not reader.GetDataInformation().DataSetTypeIsA("vtkUniformGridAMR") or source.proxy is not source.in_scene:
        return []
    levels, missing = reader.GetDataInformation().GetNumberOfAMRLevels(), Source((reader, 0)).ask("empty_levels")
    mend = (
        f"Mend: `{found_by_name(reader)}.Level = {levels}`" if reader.GetProperty("Level") else "post.open loads all."
    )
    text = f"Only {levels - len(missing)} of its {levels} levels are loaded, so its finest values are missing. {mend}"
    return [caveat("not_loaded", text)] * bool(missing)


def about_reading(source: Source, arrays: list[str] | None = None) -> list[Caveat]:
    """`arrays` are those that the question is about."""
    caveats = kept_with_reader(source) + list(source.facts.get("caveats", []))
    caveats += about_geometry(source) + about_levels(source)
    caveats += about_unloaded(source) if source.proxy is source.in_scene and not source.blocks else []
    caveats += about_foam_case(source) if is_from_openfoam(source) else []
    is_corrected = any(proxy.GetXMLName() == "ProgrammableFilter" for proxy in source.upstream())
    if not is_corrected and (unmasked := [name for name in arrays or [] if name in source.facts.get("unmasked", [])]):
        text = f"The file marks some values of {listed(unmasked)} as invalid, and its reader takes them for data."
        caveats.append(caveat("uncorrected", text + " post.open masks them."))
    return caveats


def mend_for_overlap(source: Source) -> str:
    """A case that was split into regions still has its whole mesh beside them."""
    loaded = [one.entry for one in parts.offers_of(source.reader).values() if one.is_loaded]
    regions = [entry for entry in loaded if entry.endswith("/internalMesh")]
    if regions and "internalMesh" in loaded:
        mend = f"{found_by_name(source.reader)}.MeshRegions = {regions}"
        return f"The mesh is loaded twice, whole and by region. Mend: `{mend}`"
    return "They may be halo cells, overset meshes, or zones of several times. Choose one with `part`."
