"""Gives what a reader has read the meaning that its file has. `post.open` does so where a file needs it.

A correction is a filter after the source, which takes over the source's name.
"""

from typing import Any

from paraview import servermanager, simple

from .programmable import make_filter, updated
from .source import Source, arrays_in

STORED = " (as stored)"
# It tells a host that the filter's script reads no files but those of its input.
READS_INPUT_FILES = "paraview_post.reads_input_files"
OUTPUTS_OF_SCRIPTS = {"nifti": "vtkImageData", "dicom": "vtkRectilinearGrid", "netcdf_in_time": "vtkRectilinearGrid"}


def with_properties_of(reader: Any, made: Any) -> Any:
    """Lets code go on setting the reader's properties through the filter that has taken its place."""

    def original(wrapper: Any) -> Any:
        *_, proxy = Source(wrapper).upstream()
        return servermanager._getPyProxy(proxy)

    def forwarded(name: str) -> property:
        return property(
            lambda self: getattr(original(self), name), lambda self, value: setattr(original(self), name, value)
        )

    names = [name for name in original(reader).ListProperties() if not hasattr(type(made), name)]
    object.__setattr__(
        made, "__class__", type(type(made).__name__, (type(made),), {name: forwarded(name) for name in names})
    )
    return made


def corrected(reader: Any, module_name: str, **arguments: Any) -> Any:
    name = Source(reader).name
    simple.RenameSource(name + (" (partly corrected)" if reader.GetProperty("Input") else STORED), reader)
    return with_properties_of(reader, updated(make_filter(module_name, [reader], name, **arguments)))


def read_by_script(carrier: Any, module_name: str, arguments: dict[str, Any]) -> Any:
    """The carrier is a reader that only names the files, so that ParaView knows of them and can reload them."""
    name = Source(carrier).name
    simple.RenameSource(name + STORED, carrier)
    made = make_filter(module_name, [carrier], name, OUTPUTS_OF_SCRIPTS[module_name], **arguments)
    made.SMProxy.SetAnnotation(READS_INPUT_FILES, "1")
    made.UpdatePipelineInformation()
    return made


def flat_vectors(information: Any) -> list[str]:
    """Those with two components on a flat mesh. Pairs of coordinates and named components are no vectors."""
    bounds = information.GetBounds()
    if bounds[4] != bounds[5] or not information.GetNumberOfCells() or information.IsCompositeDataSet():
        return []
    pairs = [
        one for association in (0, 1) for one in arrays_in(information, association) if one.GetNumberOfComponents() == 2
    ]
    names = [one.GetName() for one in pairs if one.GetComponentName(0) in ("X", "x", "0")]
    return [name for name in names if "coord" not in name.lower() and "uv" not in name.lower()]


def as_its_data_needs(source: Any, notes: list[str]) -> Any:
    """Makes the corrections whose need shows only once the file is read."""
    data = Source(source)
    if not data.information.GetNumberOfCells():
        return source
    needs = data.ask("needed_corrections")
    if needs["same_mesh"]:
        source = corrected(source, "same_mesh")
        notes.append("Its blocks have one mesh and different fields, and are joined.")
    if needs["covering"]:
        source = corrected(source, "covering")
        notes.append(f"The {needs['covering']} are removed, so that the cells cover space once.")
    names = flat_vectors(Source(source).information)
    return add_third_component(source, names) if names else source


# The steps in a stored history call these five.
def mask_fill_values(reader: Any, fills: dict[str, list[list[float]]]) -> Any:
    return corrected(reader, "fill_values", fills=fills, ranges={})


def orient(reader: Any, axes: list[list[float]]) -> Any:
    return corrected(reader, "orientation", axes=axes)


def add_third_component(reader: Any, names: list[str]) -> Any:
    return corrected(reader, "vectors", names=names)


def as_map(reader: Any, is_depth: bool = False) -> Any:
    return corrected(reader, "longitude_latitude", is_depth=is_depth, repeated=0, edges=[[], [], []])


def read_nifti(registrationName: str, FileName: str) -> Any:
    return read_by_script(simple.ImageReader(registrationName=registrationName, FileNames=[FileName]), "nifti", {})
