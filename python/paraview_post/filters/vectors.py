"""Gives two-component vectors a third component of 0. Stream tracers and glyphs need three."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy


def run(algorithm: Any, names: list[str]) -> None:
    output = algorithm.GetOutputDataObject(0)
    output.ShallowCopy(algorithm.GetInputDataObject(0, 0))
    for attributes in (output.GetPointData(), output.GetCellData()):
        for name in filter(attributes.HasArray, names):
            if (values := vtk_to_numpy(attributes.GetArray(name))).shape[1:] == (2,):
                array = numpy_to_vtk(numpy.pad(values, [(0, 0), (0, 1)]), deep=True)
                array.SetName(name)
                attributes.AddArray(array)
