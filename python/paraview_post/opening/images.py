"""Images and volumes: what their headers mean, and their readers leave out or get wrong."""

import json
import math
import os
import re

from ..errors import DataError
from .plan import Facts, Head, Plan

# By ParaView's name for a type, its short name and its size.
SCALAR_TYPES = {
    "unsigned char": ("uint8", 1),
    "unsigned short": ("uint16", 2),
    "unsigned int": ("uint32", 4),
    "unsigned long": ("uint64", 8),
    "char": ("int8", 1),
    "short": ("int16", 2),
    "int": ("int32", 4),
    "long": ("int64", 8),
    "double": ("float64", 8),
    "float": ("float32", 4),
}


def header_value(head: Head, keys: str, separator: str) -> str:
    """What follows one of the keys in a header of text, in lower case. `keys` has bars between them."""
    header = re.split(r"\r?\n\r?\n", head.text, maxsplit=1)[0].lower()
    match = re.search(rf"^ *(?:{keys}) *{separator}(.*)", header, re.M)
    return match[1].strip() if match else ""


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", text)]


def orient(plan: Plan, directions: list[float]) -> None:
    """Takes the direction of each axis of an image, one after the other."""
    size = {9: 3, 4: 2}.get(len(directions), 0)
    axes = [[float(row == column) for column in range(3)] for row in range(3)]
    for at, part in enumerate(directions[: size * size]):
        axes[at // size][at % size] = part
    if any(part < 0 if row == column else part for row, axis in enumerate(axes) for column, part in enumerate(axis)):
        plan.corrections.append(("orientation", {"axes": axes}))
        plan.note("The image is turned as its header says, which its reader leaves out.")


def prepare_meta_image(plan: Plan, head: Head) -> None:
    orient(plan, numbers_in(header_value(head, "transformmatrix|orientation|rotation", "=")))


def prepare_nrrd(plan: Plan, head: Head) -> None:
    orient(plan, numbers_in(header_value(head, "space directions", ":")))


def describe_nrrd(heads: list[Head]) -> Facts:
    sizes, kinds, directions, encoding, skipped = (
        header_value(heads[0], key, ":")
        for key in ("sizes", "kinds", "space directions", "encoding", "(?:byte|line) ?skip")
    )
    if encoding not in ("raw", "gzip", "gz"):
        fault = f"gives wrong values for the encoding {encoding}. Save it with the encoding raw"
    elif encoding != "raw" and header_value(heads[0], "endian", ":") == "big":
        fault = "does not swap the bytes of compressed data. Save it as little-endian, or with the encoding raw"
    elif any(numbers_in(skipped)):
        fault = "does not skip the bytes or lines that the header says. Save it as .mhd or .vti"
    elif sizes and numbers_in(sizes)[0] < 10 and (kinds.startswith(("domain", "space")) or directions.startswith("(")):
        fault = "takes a first axis of under 10 voxels for components. Save it as .mhd or .vti"
    else:
        return {}
    return {"misreading": f"ParaView's reader {fault}"}


def prepare_nifti(plan: Plan, head: Head) -> None:
    plan.script = "nifti", {}


def properties_in_name(name: str, size: int) -> dict[str, object]:
    """From a name like "block_8x6x4_uint8.raw", if that fits the file's size."""
    sides = [int(side) for match in re.findall(r"(\d+)x(\d+)x(\d+)", name)[:1] for side in match]
    for kind, (short_name, width) in SCALAR_TYPES.items():
        if sides and short_name in name and math.prod(sides) * width == size:
            extent = [end for side in sides for end in (0, side - 1)]
            return {"DataExtent": extent, "DataScalarType": kind, "DataByteOrder": "LittleEndian"}
    return {}


def prepare_raw_volume(plan: Plan, head: Head) -> None:
    """ParaView 6.1 has `Dimensions` and `MinimumIndex` in the place of `DataExtent`. Either is taken."""
    given, size = plan.given, os.path.getsize(head.path)
    firsts, counts = given.pop("MinimumIndex", [0, 0, 0]), given.pop("Dimensions", [])
    extent = given.pop("DataExtent", [end for at, count in zip(firsts, counts) for end in (at, at + max(count - 1, 0))])
    fault = "a raw volume does not say its size and type"
    if len(extent) == 6 and all(isinstance(end, int) for end in extent) and given.get("DataScalarType") in SCALAR_TYPES:
        counts = [last - first + 1 for first, last in zip(extent[::2], extent[1::2])]
        needed = math.prod(counts[: given.get("FileDimensionality") in (2, "2") and 2 or 3])
        needed *= SCALAR_TYPES[given["DataScalarType"]][1] * given.get("NumberOfScalarComponents", 1)
        if needed == size:
            plan.properties = {"DataExtent": extent, "MinimumIndex": extent[::2], "Dimensions": counts}
            plan.properties["DataByteOrder"] = "LittleEndian"
            return
        fault = f"that size and type take {needed} bytes"
    example = ', such as {"DataExtent": [0, nx-1, 0, ny-1, 0, nz-1], "DataScalarType": "unsigned char"}'
    if guess := properties_in_name(head.path.stem.lower(), size):
        example = f"; its name suggests {json.dumps(guess)}"
    raise DataError(f"{fault}; the file has {size} bytes. Give them as properties{example}")
