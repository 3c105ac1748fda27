"""Turns the fill values of packed NetCDF variables into NaN. The reader unpacks them as though they were data."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy


def run(algorithm: Any, fills: dict[str, list[list[float]]]) -> None:
    """Each fill value comes with how near to it a value must be."""
    output = algorithm.GetOutputDataObject(0)
    output.ShallowCopy(algorithm.GetInputDataObject(0, 0))
    for attributes in (output.GetPointData(), output.GetCellData()):
        for name in filter(attributes.HasArray, fills):
            values = vtk_to_numpy(attributes.GetArray(name))
            values = values.astype(numpy.result_type(values, numpy.float32))
            for fill, tolerance in fills[name]:
                values[abs(values - fill) <= tolerance] = numpy.nan
            array = numpy_to_vtk(values, deep=True)
            array.SetName(name)
            attributes.AddArray(array)
