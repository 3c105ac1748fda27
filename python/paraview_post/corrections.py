"""Gives what a reader has read the meaning that its file has. `open_data` calls these where a file needs them.

Each function takes a source, and puts a filter after it, which takes over its name.
"""

from typing import Any

from paraview import servermanager, simple

from . import programmable
from .source import Source

STORED = " (as stored)"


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
    return with_properties_of(reader, programmable.make_filter(module_name, [reader], name, **arguments))


def mask_fill_values(reader: Any, fills: dict[str, list[list[float]]]) -> Any:
    """`fills` has each array's unpacked fill values, each with how near to it a value must be."""
    return corrected(reader, "fill_values", fills=fills)


def orient(reader: Any, axes: list[list[float]]) -> Any:
    """`axes` has the direction of each of the image's axes."""
    return corrected(reader, "orientation", axes=axes)


def add_third_component(reader: Any, names: list[str]) -> Any:
    return corrected(reader, "vectors", names=names)


def as_map(reader: Any, is_depth: bool = False) -> Any:
    """For a NetCDF reader with SphericalCoordinates=0 and OutputType='Rectilinear'."""
    return corrected(reader, "longitude_latitude", is_depth=is_depth)


def read_nifti(registrationName: str, FileName: str) -> Any:
    scripts = programmable.scripts_of("nifti", path=FileName)
    return simple.ProgrammableSource(
        registrationName=registrationName,
        OutputDataSetType="vtkImageData",
        Script=scripts["Script"],
        ScriptRequestInformation=scripts["RequestInformationScript"],
    )
