"""A folder of DICOM slices. ParaView's reader stacks all of them evenly, whatever series and places they have."""

import collections
import dataclasses
import re
import struct

from vtkmodules.vtkCommonCore import vtkVersion

from ..caveats import caveat
from ..errors import require
from ..wording import counted, listed
from . import sizes
from .paths import names_in
from .plan import Facts, Head, Plan

SYNTAX, DESCRIPTION, SERIES = (0x0002, 0x0010), (0x0008, 0x103E), (0x0020, 0x000E)
POSITION, ORIENTATION, SPACING = (0x0020, 0x0032), (0x0020, 0x0037), (0x0028, 0x0030)
INTERCEPT, SLOPE = (0x0028, 0x1052), (0x0028, 0x1053)
UNCOMPRESSED = ("", "1.2.840.10008.1.2", "1.2.840.10008.1.2.1", "1.2.840.10008.1.2.2")
FILES_TRIED = 5


def is_dicom(head: Head) -> bool:
    return head.has_extension(".dcm") or head.start[128:132] == b"DICM"


def is_dicom_folder(head: Head) -> bool:
    return any(is_dicom(Head.of(head.path / name)) for name in names_in(head.path)[:FILES_TRIED])


def text_of(head: Head, tag: tuple[int, int]) -> str:
    """An element's length follows its tag in four bytes, or in two after the letters of its type.

    A sequence earlier in the header may refer to other images by the same tag, so the last one counts.
    """
    header = head.start.partition(b"\xe0\x7f\x10\x00")[0]
    pattern = re.escape(struct.pack("<HH", *tag)) + rb"(?:[A-Z]{2}(.)\0|(.)\0\0\0)"
    matches = list(re.finditer(pattern, header, re.S))
    if not matches:
        return ""
    start, length = matches[-1].end(), (matches[-1][1] or matches[-1][2])[0]
    return header[start : start + length].decode("latin-1").strip("\0 ")


def numbers_of(head: Head, tag: tuple[int, int], otherwise: list[float]) -> list[float]:
    numbers = re.findall(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?", text_of(head, tag))
    return list(map(float, numbers)) if len(numbers) == len(otherwise) else otherwise


@dataclasses.dataclass
class Slice:
    file: str
    height: float  # Along the normal of its plane.
    spacing: list[float]  # In x and y. The file has y first.
    scaling: tuple[str, str]


def series_in(folder: Head) -> dict[str, list[Slice]]:
    """By name, the largest first. The slices are in the order of ParaView's reader, which is from the top."""
    found = collections.defaultdict(list)
    for head in filter(is_dicom, (Head.of(folder.path / name) for name in names_in(folder.path))):
        if head.path.name == "DICOMDIR":
            continue
        require(text_of(head, SYNTAX) in UNCOMPRESSED, "its slices are compressed; unpack them, as with gdcmconv --raw")
        require(head.path.stat().st_size >= sizes.of_dicom_slice(head), f"{head.path.name} is cut short")
        a, b, c, d, e, f = numbers_of(head, ORIENTATION, [1, 0, 0, 0, 1, 0])
        x, y, z = numbers_of(head, POSITION, [0, 0, 0])
        height = x * (b * f - c * e) + y * (c * d - a * f) + z * (a * e - b * d)
        scaling = text_of(head, SLOPE), text_of(head, INTERCEPT)
        name = f"{text_of(head, DESCRIPTION)} {text_of(head, SERIES)}".strip()
        found[name].append(Slice(str(head.path), height, numbers_of(head, SPACING, [1, 1])[::-1], scaling))
    ordered = sorted(found.items(), key=lambda pair: -len(pair[1]))
    return {name: sorted(slices, key=lambda one: -one.height) for name, slices in ordered}


def gaps_between(slices: list[Slice]) -> list[float]:
    return [above.height - below.height for above, below in zip(slices, slices[1:])]


def fault_of_reader(series: dict[str, list[Slice]]) -> str:
    slices: list[Slice] = next(iter(series.values()), [])
    gaps = gaps_between(slices)
    version = vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion(), vtkVersion.GetVTKBuildVersion()
    if len(series) > 1:
        return f"stacks its {len(series)} series as one"
    if gaps and max(gaps) - min(gaps) > 1e-3 * max(gaps):
        return "spaces its uneven slices evenly"
    if len({one.scaling for one in slices}) > 1:
        return "scales all its slices alike"
    is_swapped = slices and version < (9, 5, 1) and slices[0].spacing[0] != slices[0].spacing[1]
    return "swaps the spacings of its pixels" if is_swapped else ""


def prepare(plan: Plan, head: Head) -> None:
    series = series_in(head)
    require(series, "it has no DICOM slices")
    wanted = str(plan.given.pop("Series", next(iter(series))))
    name = next((name for name in series if wanted in (name, *name.rsplit(" ", 1))), None)
    choices = listed((f"'{name}' ({counted(len(slices), 'slice')})" for name, slices in series.items()), 12)
    require(name is not None, f"it has no series '{wanted}', but {choices}")
    slices = series[str(name)]
    gaps = gaps_between(slices)
    require(
        all(gaps) or not any(gaps), "several of its slices lie at one place, as for echoes or phases; separate them"
    )
    plan.note("The coordinates are not the patient's: they start at 0, and y and z are reversed.")
    if fault_of_reader(series):
        heights = [slices[0].height - one.height if any(gaps) else at for at, one in enumerate(slices)]
        plan.files, plan.script = (
            [one.file for one in slices],
            ("dicom", {"heights": heights, "spacing": slices[0].spacing}),
        )
    if len(series) > 1:
        text = f"The folder has the series {choices}. '{name}' is opened; the property Series chooses another."
        plan.caveats.append(caveat("left_out", text))


def describe(heads: list[Head]) -> Facts:
    fault = fault_of_reader(series_in(heads[0]))
    return {"misreading": f"ParaView's reader {fault}"} if fault else {}
