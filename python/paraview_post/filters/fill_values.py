"""Turns the values that a NetCDF file marks as missing or invalid into NaN. The reader takes most for data."""

from typing import Any

import numpy

from .blocks import numbers_in, set_numbers


def run(algorithm: Any, fills: dict[str, list[list[float]]], ranges: dict[str, list[float]]) -> None:
    """Each fill value comes with how near to it a value must be."""
    output = algorithm.GetOutputDataObject(0)
    output.ShallowCopy(algorithm.GetInputDataObject(0, 0))
    for attributes in (output.GetPointData(), output.GetCellData()):
        for name in filter(attributes.HasArray, {*fills, *ranges}):
            values = numbers_in(attributes, name)
            values = values.astype(numpy.result_type(values, numpy.float32))
            for fill, tolerance in fills.get(name, []):
                values[abs(values - fill) <= tolerance] = numpy.nan
            if name in ranges:
                values[(values.astype(float) < ranges[name][0]) | (values.astype(float) > ranges[name][1])] = numpy.nan
            set_numbers(attributes, name, values)
