"""What a tensor's components are, and whether it is a stress or a strain. Files seldom say."""

import re
from typing import Any

from .errors import require

ENTRIES = [a + b for a in "xyz" for b in "xyz"]
USUAL_ORDERS = {6: ["xx", "yy", "zz", "xy", "yz", "xz"], 9: ENTRIES}
PLANE_ORDERS = {3: ["xx", "yy", "xy"], 4: ["xx", "yy", "zz", "xy"]}
MATRIX_OF_A_PLANE = ["xx", "xy", "yx", "yy"]
KINDS = ("stress", "strain", "engineering_strain")
STRESS = re.compile(r"^(?!.*(wall|shear)).*stress|^sig|^s$", re.I)
STRAIN = re.compile(r"(?i:strain|^eps)|^(L|N|P|E|I|TH|M)?E$")
ZERO = -1  # In a layout, it stands for an entry that is not stored.


def axes_in(name: str, count: int) -> str:
    """The axes that a component's name ends with: "xy" for "XY", "S12" and "stress_xy"."""
    return name.lower()[-count:].translate(str.maketrans("123", "xyz"))


def layout_of(names: list[str]) -> list[int] | None:
    """Which component has each entry of the tensor. It gives None if these are not the components of one."""
    axes = [axes_in(name, 2) for name in names]
    if not {"xx", "yy"} <= set(axes) <= set(ENTRIES) or not {"xy", "yx"} & set(axes) or len(set(axes)) < len(axes):
        return None
    return [next((axes.index(one) for one in (entry, entry[::-1]) if one in axes), ZERO) for entry in ENTRIES]


def kind_of(array: str, names: list[str]) -> str:
    """Abaqus numbers the components, as in LE12, and stores twice the tensor's shear."""
    if STRAIN.search(array):
        return "engineering_strain" if all(re.search(r"E\d\d$", name) for name in names) else "strain"
    return "stress" if STRESS.search(array) else ""


def plane_order(array: Any) -> list[str]:
    """Of a stress or a strain with three or four unnamed components on flat data, or none for any other array."""
    count, name = array.GetNumberOfComponents(), array.GetName()
    if count not in PLANE_ORDERS or not (STRESS.search(name) or STRAIN.search(name) and len(name) > 1):
        return []
    is_matrix = count == 4 and array.GetComponentRange(1) == array.GetComponentRange(2)
    return MATRIX_OF_A_PLANE if is_matrix else PLANE_ORDERS[count]


def order_in(given: str | list[str]) -> list[str]:
    order = re.findall(r"\w+", (given if isinstance(given, str) else " ".join(map(str, given))).lower())
    require(layout_of(order), f"'order' must name a tensor's components, as in 'xx yy zz yz xz xy', not {given!r}")
    return [axes_in(name, 2) for name in order]


def describe(array: str, field: dict[str, Any]) -> tuple[str, bool]:
    """What was assumed, in words, and whether another likely reading would change this number."""
    scalar, kind, names = field["scalar"], field["kind"], field["names"]
    if not field["tensor"]:
        return "", False
    texts, matters = [], False
    is_of_whole = isinstance(scalar, str) and scalar != "magnitude"
    if field["is_order_assumed"]:
        texts.append(f"The components of {array} are taken as {' '.join(names)}; `order` changes that.")
        is_shear = isinstance(scalar, int) and names[scalar][0] != names[scalar][1]
        matters = len(names) < 6 or is_shear or str(scalar).endswith("_principal")
    if is_of_whole and field["is_kind_assumed"] and (kind.endswith("strain") or (scalar == "von_mises" and not kind)):
        reading = {
            "strain": "a strain with the tensor's own shear",
            "engineering_strain": "a strain with engineering shear, which is halved",
        }.get(kind, "a stress")
        equivalent = ", so von_mises is the equivalent strain" * (scalar == "von_mises" and kind.endswith("strain"))
        texts.append(f"{array} is taken as {reading}{equivalent}; `tensor` changes that.")
        matters = True
    return " ".join(texts), matters
