"""Gives two-component vectors a third component of 0. Stream tracers and glyphs need three."""

from typing import Any

import numpy

from .blocks import numbers_in, set_numbers


def run(algorithm: Any, names: list[str]) -> None:
    output = algorithm.GetOutputDataObject(0)
    output.ShallowCopy(algorithm.GetInputDataObject(0, 0))
    for attributes in (output.GetPointData(), output.GetCellData()):
        for name in filter(attributes.HasArray, names):
            if (values := numbers_in(attributes, name)).shape[1:] == (2,):
                set_numbers(attributes, name, numpy.pad(values, [(0, 0), (0, 1)]))
