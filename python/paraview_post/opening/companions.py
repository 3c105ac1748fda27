"""The files that an index or a header points at. Most readers fail without them, and some crash."""

import json
import pathlib
import re
from xml.etree import ElementTree

from ..errors import DataError
from .plan import Head


def xml_in(path: pathlib.Path) -> ElementTree.Element:
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise DataError(f"it is cut short or damaged: {error}") from None


def of_vtk_index(head: Head) -> list[str]:
    return [name for node in xml_in(head.path).iter() for name in map(node.get, ("file", "Source")) if name]


def of_xdmf(head: Head) -> list[str]:
    if re.search(rb"<!ENTITY[^>]*SYSTEM", head.start):  # Python's parser does not follow an entity into another file.
        return []
    nodes = list(xml_in(head.path).iter())
    heavy = (node for node in nodes if node.get("Format") in ("HDF", "Binary") and not node.get("Reference"))
    places = ((node.text or "").strip() for node in heavy)  # Each is like "heavy.h5:/group/array".
    return [re.sub(r"(?<=..):.*", "", place) for place in places] + [node.get("href", "") for node in nodes]


def of_series(head: Head) -> list[str]:
    try:
        return [entry["name"] for entry in json.loads(head.path.read_bytes())["files"]]
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"it is no list of files with their times: {error!r}") from None


def of_header(head: Head) -> list[str]:
    """A name with * or % stands for several files, and is not checked."""
    named = re.findall(r"^\s*(?:ElementDataFile *=|data ?file:|DATA_FILE:) *(.*\S)", head.text, re.M)
    named += re.findall(r"^\s*(?:model:|(?:scalar|vector) per ).*\s(\S+)\s*$", head.text, re.M)
    return [name for name in named if "." in name and not re.search('[*%"]', name)]
