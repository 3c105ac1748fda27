"""Gets the numbers that a question is about out of a data set's arrays.

A field is a dictionary, so that it can be sent to a server:
    association  POINTS, CELLS or ROWS
    columns      its components, each as the name of an array and a component of that
    tensor       for a tensor, which column has each of xx, xy, xz, yx, yy, yz, zx, zy and zz, or -1 if it is zero
    kind         for a tensor, "stress", "strain", "engineering_strain" or ""
    scalar       how several components become one number: an index, "magnitude", "norm", "von_mises" and so on
    is_reduced   whether the question is about that number alone
    is_reduced_last
                 whether that number is taken after the components have been interpolated; may be left out
    is_vector    whether it has a flux
    scale        a number by which it is multiplied; may be left out, as may the next two
    times        the name of a scalar array by which it is multiplied
    mixture      if that array is a fraction, the factors that 0 and 1 stand for
"""

from typing import Any

import numpy

from ..errors import require
from ..filters.covering import UNCOVERED
from .cells import SHARE
from .pieces import CELLS, HIDDEN_POINT, POINTS, add_array, values_of

Field = dict[str, Any]
Fields = dict[str, Field]
PRINCIPAL = ["min_principal", "mid_principal", "max_principal"]
ROWS_AT_ONCE = 1 << 16


def entries_of(field: Field, columns: Any) -> Any:
    shear = 0.5 if field["kind"] == "engineering_strain" else 1
    factors = numpy.where(numpy.eye(3).ravel(), 1, shear) * (numpy.array(field["tensor"]) >= 0)
    return (columns[field["tensor"]].T * factors).T


def scalar_of(field: Field, columns: Any) -> Any:
    """Takes the components along the first axis."""
    kind = field["scalar"]
    if len(columns) == 1 or isinstance(kind, int):
        return columns[0 if len(columns) == 1 else kind]
    parts = columns if kind == "magnitude" else entries_of(field, columns)
    if kind in ("magnitude", "norm"):
        return numpy.sqrt(numpy.einsum("i...,i...->...", parts, parts, dtype=float))
    tensors = numpy.moveaxis(parts, 0, -1).reshape(*parts.shape[1:], 3, 3).astype(float)
    tensors = (tensors + tensors.swapaxes(-1, -2)) / 2
    if kind == "von_mises":
        deviator = tensors - numpy.einsum("...ii", tensors)[..., None, None] * numpy.eye(3) / 3
        return numpy.sqrt((2 / 3 if field["kind"].endswith("strain") else 1.5) * (deviator**2).sum(axis=(-1, -2)))
    is_known = numpy.isfinite(tensors).all(axis=(-1, -2))
    principal = numpy.linalg.eigvalsh(numpy.where(is_known[..., None, None], tensors, 0))
    return numpy.where(is_known, principal[..., PRINCIPAL.index(kind)], numpy.nan)


def values_in(leaf: Any, field: Field) -> Any:
    """One row for each point or cell, which is NaN if it is not real. None if this block lacks the field."""
    arrays = {name: values_of(leaf, field["association"], name) for name, _ in field["columns"]}
    if any(values is None for values in arrays.values()):
        return None
    (values, *others), count = arrays.values(), leaf.GetNumberOfElements(field["association"])
    require(len(values) == count, f"the data is damaged: '{[*arrays][0]}' has {len(values)} values, and not {count}")
    if others or len(field["columns"]) < values[:1].size:
        columns = [arrays[name] if arrays[name].ndim == 1 else arrays[name][:, at] for name, at in field["columns"]]
        values = columns[0] if len(columns) == 1 else numpy.column_stack(columns)
    if field.get("scale", 1) != 1:
        values = values * numpy.float64([field["scale"]])
    if field.get("times"):
        factors = values_of(leaf, field["association"], field["times"])
        low, high = field.get("mixture", (0, 1))
        values = (values.T * (numpy.nan if factors is None else low + (high - low) * factors)).T
    if (missing := invalid(leaf, field["association"])) is not None:
        values = numpy.where(missing, numpy.nan, values.T).T
    if values.ndim == 1 or not field["is_reduced"] or field.get("is_reduced_last"):
        return values
    scalars = numpy.empty(len(values))
    for start in range(0, len(values), ROWS_AT_ONCE):
        scalars[start : start + ROWS_AT_ONCE] = scalar_of(field, values[start : start + ROWS_AT_ONCE].T)
    return scalars


def invalid(leaf: Any, association: int) -> Any:
    """Which values are not real: a probe found them outside its data, or they are blanked. None if all are real."""
    mask, marks = values_of(leaf, association, "vtkValidPointMask"), values_of(leaf, association, "vtkGhostType")
    is_outside = False if mask is None else mask == 0
    is_blanked = False if marks is None or association != POINTS else marks & HIDDEN_POINT != 0
    return is_outside | is_blanked if numpy.any(is_outside | is_blanked) else None


def with_only(leaf: Any, fields: Fields) -> Any:
    """The same cells, with an array for each field that it has."""
    weights = leaf.GetPointData().GetRationalWeights()
    require(
        not weights or weights.GetRange()[0] == weights.GetRange()[1],
        "its Bézier cells are rational, and their weights would be ignored; measure Tessellate(source) instead",
    )
    copy = leaf.NewInstance()
    copy.CopyStructure(leaf)
    if marks := leaf.GetCellData().GetArray("vtkGhostType"):
        copy.GetAttributes(CELLS).AddArray(marks)
    if (shares := values_of(leaf, CELLS, UNCOVERED)) is not None:
        add_array(copy, CELLS, SHARE, shares)
    for name, field in fields.items():
        if (values := values_in(leaf, field)) is not None:
            add_array(copy, field["association"], name, values)
    return copy


def runaway(values: Any) -> list[float]:
    """The largest size of a value and the usual size, if the first looks like a divergence or a fill value."""
    if values.dtype.kind != "f" or not values.size:
        return []
    largest = float(max(numpy.fmax.reduce(values, axis=None), -numpy.fmin.reduce(values, axis=None)))
    sample = abs(values[:: len(values) // 4000 + 1].astype(float)).ravel()
    sample = numpy.sort(sample[(sample > 0) & numpy.isfinite(sample)])
    if len(sample) < 4 or not numpy.isfinite(largest):
        return []
    if largest >= 1e19 and (sample[0] < 1e-10 * largest or largest >= 1e30):
        return [largest, float(sample[0] if sample[-1] < 1e19 else numpy.median(sample[sample < 1e19].tolist() or 0))]
    usual = float(sample[int(0.99 * (len(sample) - 1))])
    return [largest, usual] if largest > 1e4 * usual and usual > 1e-9 else []
